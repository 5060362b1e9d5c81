//! The uniform block and the bindings of a pass.
//!
//! Each member and each binding is added by one call, which produces both its WGSL declaration and its entry in the
//! plan, so that the two cannot disagree.

use effuse_plan::{Binding, Register, Resource, ScalarType, UniformBlock, UniformField};

/// The uniforms, which change in every frame, have a bind group of their own.
const UNIFORM_BINDING: Binding = Binding { group: 0, binding: 0, resource: Resource::Uniforms };
/// The group of textures, samplers and the loop limit flag.
const INPUT_GROUP: u32 = 1;
/// The group of the texture or buffer that a compute shader writes.
pub(super) const OUTPUT_GROUP: u32 = 2;

/// The size of a `vec4`, to a multiple of which a uniform block is padded.
pub(super) const ROW_BYTES: u32 = 16;
pub(super) const SCALAR_BYTES: u32 = 4;

/// Returns the WGSL type of a uniform. WGSL has no `bool` uniforms, so those are a `u32`.
pub(super) fn get_uniform_type_name(scalar_type: ScalarType) -> &'static str {
    match scalar_type {
        ScalarType::Float => "f32",
        ScalarType::Int => "i32",
        ScalarType::Uint | ScalarType::Bool => "u32",
    }
}

/// Returns the declaration of `variable`, such as `var name: type`, as binding `binding` of `group`.
pub(super) fn format_binding(group: u32, binding: u32, variable: &str) -> String {
    format!("@group({group}) @binding({binding}) {variable};\n")
}

/// Returns the declaration of the uniform block as `name_and_type`.
pub(super) fn declare_uniforms(name_and_type: &str) -> String {
    format_binding(UNIFORM_BINDING.group, UNIFORM_BINDING.binding, &format!("var<uniform> {name_and_type}"))
}

/// Lays out the struct `Frame`: the origin, the extent, and then the values from the CPU.
pub(super) struct UniformLayout {
    code: String,
    block: UniformBlock,
}

impl UniformLayout {
    pub fn new() -> Self {
        let block = UniformBlock { size: 0, origin_offset: 0, extent_offset: 0, fields: Vec::new() };
        let mut layout = Self { code: "struct Frame {\n".into(), block };
        layout.block.origin_offset = layout.add_member("origin", "vec2f", 2 * SCALAR_BYTES);
        layout.block.extent_offset = layout.add_member("extent", "vec2f", 2 * SCALAR_BYTES);
        layout
    }

    /// Adds the member `name`, which receives the value of `register`.
    pub fn add_field(&mut self, name: &str, scalar_type: ScalarType, register: Register) {
        let offset = self.add_member(name, get_uniform_type_name(scalar_type), SCALAR_BYTES);
        self.block.fields.push(UniformField { offset, scalar_type, register });
    }

    /// Appends the struct's declaration to `code`, and returns its offsets.
    pub fn finish(self, code: &mut String) -> UniformBlock {
        code.extend([&self.code, "}\n\n"]);
        UniformBlock { size: self.block.size.next_multiple_of(ROW_BYTES), ..self.block }
    }

    /// Returns the offset of the new member. In WGSL, a scalar or a `vec2` is aligned to its own size.
    fn add_member(&mut self, name: &str, type_name: &str, byte_count: u32) -> u32 {
        self.code.extend(["    ", name, ": ", type_name, ",\n"]);
        let offset = self.block.size.next_multiple_of(byte_count);
        self.block.size = offset + byte_count;
        offset
    }
}

/// Numbers the bindings of a pass. The uniforms are always bound, and each stage declares them in its own way.
pub(super) struct BindingLayout {
    code: String,
    inputs: Vec<Binding>,
}

impl BindingLayout {
    pub fn new() -> Self {
        Self { code: String::new(), inputs: Vec::new() }
    }

    /// Binds `resource` to `variable`, such as `var name: type`.
    pub fn add_input(&mut self, resource: Resource, variable: &str) {
        let binding = self.inputs.len() as u32;
        self.code += &format_binding(INPUT_GROUP, binding, variable);
        self.inputs.push(Binding { group: INPUT_GROUP, binding, resource });
    }

    /// Appends the declarations of the inputs to `code`, and returns all bindings.
    pub fn finish(self, code: &mut String) -> Vec<Binding> {
        code.push_str(&self.code);
        [UNIFORM_BINDING].into_iter().chain(self.inputs).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uniform_offsets_match_those_that_naga_computes() {
        let mut layout = UniformLayout::new();
        let scalar_types = [ScalarType::Bool, ScalarType::Float, ScalarType::Int, ScalarType::Uint, ScalarType::Float];
        for (index, scalar_type) in scalar_types.into_iter().enumerate() {
            layout.add_field(&format!("value_{index}"), scalar_type, Register::from_index(index));
        }
        let mut code = String::new();
        let block = layout.finish(&mut code);

        let module = naga::front::wgsl::parse_str(&code).unwrap();
        let (_, frame_type) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Frame")).unwrap();
        let naga::TypeInner::Struct { members, span } = &frame_type.inner else { panic!("`Frame` is not a struct") };
        let expected: Vec<u32> = members.iter().map(|member| member.offset).collect();
        let mut actual = vec![block.origin_offset, block.extent_offset];
        actual.extend(block.fields.iter().map(|field| field.offset));
        assert_eq!(actual, expected);
        assert_eq!(block.size, span.next_multiple_of(16));
    }
}
