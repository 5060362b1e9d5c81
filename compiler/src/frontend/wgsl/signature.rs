//! Derives a node's inputs and outputs from the signature of its `main`.

use naga::{Handle, Module, ScalarKind, TypeInner, VectorSize};

use super::comments::strip_comment_markers;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::frontend::program::NodeProgram;
use crate::graph::Type;
use crate::port::{CallMode, Output, Port};

/// The port types that the prelude declares as structs of the same name.
const STRUCT_TYPES: [Type; 5] = [Type::Image, Type::Gradient, Type::Curve, Type::Mesh, Type::Model];

/// The meaning of a WGSL type in the signature of `main`.
struct PortType {
    ty: Type,
    call_mode: CallMode,
}

/// Returns a port for each argument of `main`. A numeric port defaults to 0.
pub(super) fn derive_inputs(program: &NodeProgram) -> Result<Vec<Port>, Diagnostic> {
    let mut ports = Vec::new();
    for argument in &program.get_entry_function().arguments {
        let name = argument.name.as_deref().unwrap_or_default();
        let PortType { ty, call_mode } = get_port_type(&program.module, argument.ty, name)?;
        let default = if ty.is_numeric() { Some(0.into()) } else { None };
        ports.push(Port { call_mode, default, ..Port::new(name, ty) });
    }
    Ok(ports)
}

/// Returns an output for each member of the struct that `main` returns, or a single output for a port type.
pub(super) fn derive_outputs(program: &NodeProgram, inputs: &[Port]) -> Result<Vec<Output>, Diagnostic> {
    let module = &program.module;
    let Some(result) = &program.get_entry_function().result else {
        let diagnostic = Diagnostic::new(DiagnosticCode::InvalidSignature, "`main` returns nothing");
        return Err(diagnostic.with_help("return the node's output"));
    };
    let result_type = &module.types[result.ty];
    let members = match &result_type.inner {
        TypeInner::Struct { members, .. } if find_port_type(result_type).is_none() => members,
        _ => return Ok(vec![derive_output(module, result.ty, Output::DEFAULT_NAME, inputs)?]),
    };
    let mut outputs = Vec::new();
    for (member_index, member) in members.iter().enumerate() {
        let output = derive_output(module, member.ty, member.name.as_deref().unwrap_or_default(), inputs)?;
        outputs.push(Output { help: get_member_help(module, result.ty, member_index), ..output });
    }
    Ok(outputs)
}

fn derive_output(module: &Module, ty: Handle<naga::Type>, name: &str, inputs: &[Port]) -> Result<Output, Diagnostic> {
    let PortType { ty, call_mode } = get_port_type(module, ty, name)?;
    if ty == Type::Any && inputs.iter().all(|port| port.ty != Type::Any) {
        let message = format!("the output `{name}` takes its width from an `Any` or `Vector` input, but there is none");
        return Err(Diagnostic::new(DiagnosticCode::InvalidSignature, message).with_help("return f32"));
    }
    Ok(Output { call_mode, ..Output::new(name, ty) })
}

/// Returns the doc comment of a struct member as one line.
fn get_member_help(module: &Module, struct_type: Handle<naga::Type>, member_index: usize) -> String {
    let comments = module.doc_comments.as_ref().and_then(|docs| docs.struct_members.get(&(struct_type, member_index)));
    let lines: Vec<&str> = comments.into_iter().flatten().flat_map(|comment| strip_comment_markers(comment)).collect();
    lines.join(" ").trim().to_owned()
}

/// Like [`find_port_type`], with a diagnostic that names `port_name`.
fn get_port_type(module: &Module, ty: Handle<naga::Type>, port_name: &str) -> Result<PortType, Diagnostic> {
    find_port_type(&module.types[ty]).ok_or_else(|| {
        Diagnostic::new(DiagnosticCode::InvalidSignature, format!("`{port_name}` has a type that cannot be a port"))
            .with_help("use a scalar, a vector, Color, Any, Vector, Image, Gradient or Curve")
    })
}

/// Maps a WGSL type to a port type. `Any`, `Vector` and `Color` are aliases, which differ only in their names.
fn find_port_type(wgsl_type: &naga::Type) -> Option<PortType> {
    let ty = match (wgsl_type.name.as_deref(), &wgsl_type.inner) {
        (Some("Any"), TypeInner::Scalar(naga::Scalar::F32)) => {
            return Some(PortType { ty: Type::Any, call_mode: CallMode::PerComponent });
        }
        (Some("Vector"), TypeInner::Vector { size: VectorSize::Quad, .. }) => Type::Any,
        (Some("Color"), TypeInner::Vector { size: VectorSize::Quad, .. }) => Type::Color,
        (Some(name), TypeInner::Struct { .. }) => {
            STRUCT_TYPES.into_iter().find(|ty| name.eq_ignore_ascii_case(ty.as_str()))?
        }
        (_, TypeInner::Scalar(scalar)) => match scalar.kind {
            ScalarKind::Float => Type::Float,
            ScalarKind::Bool => Type::Bool,
            _ => Type::Int,
        },
        (_, TypeInner::Vector { size, .. }) => Type::from_width(*size as usize)?,
        _ => return None,
    };
    Some(PortType { ty, call_mode: CallMode::Vector })
}
