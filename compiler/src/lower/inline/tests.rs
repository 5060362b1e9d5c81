//! The IR that small programs inline to, and the errors for those that cannot be inlined.

use std::path::Path;

use effuse_plan::MathOp;
use smallvec::smallvec;

use super::*;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::frontend::NodeProgram;
use crate::frontend::wgsl::{NodeSource, Prelude, parse_node};
use crate::ir::{Ir, Op, ValueId, Variable};

fn parse_program(text: &str, is_user_defined: bool) -> NodeProgram {
    let mut prelude = Prelude::default();
    for (_, _, source) in effuse_shaders::files().filter(|&(category, _, _)| category == "shared") {
        prelude.add_file(source, false);
    }
    parse_node(NodeSource { path: Path::new("node.wgsl"), text, is_user_defined }, &prelude).unwrap().program
}

/// The result of a program `fn main(x: f32) -> f32`, for an `x` that depends on the position.
struct Inlined {
    ir: Ir,
    x: ValueId,
    result: ValueId,
}

impl Inlined {
    fn count_loops(&self) -> usize {
        let live_values = self.ir.collect_live_values(&[self.result]);
        live_values.into_iter().filter(|&id| matches!(self.ir[id].op, Op::Loop { .. })).count()
    }
}

fn inline_source(text: &str) -> Result<Inlined, Diagnostic> {
    let mut ir = Ir::with_capacity(0);
    let x = ir.build_variable(Variable::UV[0]);
    let results = inline_program(&mut ir, &parse_program(text, true), &[smallvec![x]], InlineContext::default())?;
    Ok(Inlined { ir, x, result: results[0] })
}

#[test]
fn branch_becomes_a_select() {
    let source = "fn main(x: f32) -> f32 { var y = x; if x < 0.5 { y = 2.0; } return y; }";
    let Inlined { mut ir, x, result } = inline_source(source).unwrap();
    let condition = ir.build_math_with_constant(MathOp::Less, x, 0.5);
    let two = ir.build_float(2.0);
    assert_eq!(result, ir.build_select(condition, two, x));
}

#[test]
fn only_a_short_loop_with_a_constant_count_is_unrolled() {
    for (bound, expected_loop_count) in [("64", 0), ("65", 1), ("i32(x)", 1)] {
        let body = format!("var y = x; for (var i = 0; i < {bound}; i++) {{ y = sin(y); }} return y;");
        let inlined = inline_source(&format!("fn main(x: f32) -> f32 {{ {body} }}")).unwrap();
        assert_eq!(inlined.count_loops(), expected_loop_count, "{bound}");
    }
}

#[test]
fn own_function_with_the_name_of_an_intrinsic_is_inlined() {
    let source = "fn current_time() -> f32 { return 3.0; } fn main(x: f32) -> f32 { return current_time(); }";
    let inlined = inline_source(source).unwrap();
    assert_eq!(inlined.ir.get_constant(inlined.result), Some(3.0));
}

#[test]
fn error_in_the_prelude_is_located_at_the_call_in_the_users_file() {
    let source =
        "fn main(x: f32) -> f32 {\n    let wrap = i32(x);\n    return wrap_point(vec2f(x), vec2f(1.0), wrap).x;\n}";
    let diagnostic = inline_source(source).err().unwrap();
    assert_eq!(diagnostic.code, DiagnosticCode::NotConstant);
    assert_eq!(diagnostic.location.unwrap().line, 3);
}

#[test]
fn arithmetic_on_the_id_of_a_picture_is_rejected() {
    let diagnostic = inline_source("fn main(x: f32) -> f32 { return f32(picture(vec4f(x)).id); }").err().unwrap();
    assert_eq!(diagnostic.code, DiagnosticCode::UnsupportedFeature);
}

#[test]
fn template_builds_the_same_values_as_the_inliner() {
    let source = "fn main(a: vec2f, b: f32) -> vec2f { return sin(a * b) + 2.0; }";
    let program = parse_program(source, false);
    let mut ir = Ir::with_capacity(0);
    let [x, y, z] = Variable::RAY.map(|variable| ir.build_variable(variable));
    let arguments = [smallvec![x, y], smallvec![z]];

    let instance = Template::from_program(&program).unwrap().instantiate(&mut ir, &arguments);
    assert_eq!(instance, Some(inline_program(&mut ir, &program, &arguments, InlineContext::default()).unwrap()));
    assert!(Template::from_program(&parse_program(source, true)).is_none());
}
