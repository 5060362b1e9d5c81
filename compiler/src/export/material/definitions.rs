//! The support functions of an exported shader. Only those that are called are written to the file.
//!
//! Their parameters and variables end in `_`, so they never shadow a uniform.

use effuse_plan::Axis;

use crate::emit::dialect::FloatType::{Scalar, Vec2, Vec4};
use crate::emit::dialect::{Dialect, FloatType, Parameter};
use crate::emit::material::Material;
use crate::graph::ColorSpace;

pub(super) const COLOR: Parameter = Parameter::new("c_", Vec4);

/// The functions that a shader may call.
pub(super) struct Definitions<'a> {
    material: &'a Material,
    /// Each comes after those that it calls.
    functions: Vec<Definition>,
}

struct Definition {
    name: String,
    text: String,
}

impl<'a> Definitions<'a> {
    /// Defines `encode_srgb_`, `decode_srgb_`, `premultiply_` and `unpremultiply_`, which convert a color, and the
    /// derivatives that `material` calls.
    pub fn new(material: &'a Material) -> Self {
        let mut definitions = Self { material, functions: Vec::new() };
        let encoded =
            definitions.format_select("x_ <= 0.0031308", "x_ * 12.92", "1.055 * pow(abs(x_), 1.0 / 2.4) - 0.055");
        let decoded = definitions.format_select("x_ <= 0.04045", "x_ / 12.92", "pow(abs(x_ + 0.055) / 1.055, 2.4)");
        definitions.define_transfer_function("encode_srgb_", &encoded);
        definitions.define_transfer_function("decode_srgb_", &decoded);
        definitions.define_expression("premultiply_", &[COLOR], Vec4, "vec4(c_.rgb * c_.a, c_.a)");
        definitions.define_expression("unpremultiply_", &[COLOR], Vec4, "vec4(c_.rgb / max(c_.a, 1e-6), c_.a)");
        definitions.define_derivatives();
        definitions
    }

    /// Adds a function that returns `expression`, which is written as for [`Self::define_function`].
    pub fn define_expression(
        &mut self,
        name: &str,
        parameters: &[Parameter],
        return_type: FloatType,
        expression: &str,
    ) {
        self.define_function(name, parameters, return_type, &format!("return {expression};"));
    }

    /// Adds a function whose `statements` are GLSL that is valid in the material's dialect once its types and built-in
    /// functions are renamed. Each variable must be a `float`, a `vec2` or a `vec4`, and have an initializer.
    pub fn define_function(&mut self, name: &str, parameters: &[Parameter], return_type: FloatType, statements: &str) {
        let dialect = self.material.dialect;
        let mut body = String::new();
        for line in translate_from_glsl(statements, dialect).lines() {
            body += &format!("    {line}\n");
        }
        self.add_definition(name, dialect.format_function(name, parameters, return_type, &body));
    }

    /// Adds the function `name`, whose definition `text` is already in the material's dialect.
    pub fn add_definition(&mut self, name: &str, text: String) {
        self.functions.push(Definition { name: name.into(), text });
    }

    /// Returns `code`, preceded by the material's helpers and by the functions that it calls, directly or not.
    pub fn prepend_to(&self, code: &str) -> String {
        let mut shader = code.trim_start().to_owned();
        for Definition { name, text } in self.functions.iter().rev() {
            if shader.contains(&format!("{name}(")) {
                shader.insert_str(0, &format!("{text}\n"));
            }
        }
        let helpers: String = self.material.helpers.iter().map(|helper| format!("{helper}\n")).collect();
        helpers + &shader
    }

    fn format_select(&self, condition: &str, if_true: &str, if_false: &str) -> String {
        match self.material.dialect {
            Dialect::Wgsl => format!("select({if_false}, {if_true}, {condition})"),
            Dialect::Glsl | Dialect::Hlsl => format!("{condition} ? {if_true} : {if_false}"),
        }
    }

    /// Adds the function `name`, which applies `curve`, an expression in `x_`, to red, green and blue.
    fn define_transfer_function(&mut self, name: &str, curve: &str) {
        let channel_function = format!("{name}channel_");
        self.define_expression(&channel_function, &[Parameter::new("x_", Scalar)], Scalar, curve);
        let [red, green, blue] = ["r", "g", "b"].map(|channel| format!("{channel_function}(c_.{channel})"));
        self.define_expression(name, &[COLOR], Vec4, &format!("vec4({red}, {green}, {blue}, c_.a)"));
    }

    /// Adds the derivatives along the graph's own pixel axes, which the engine may rotate or flip on the screen.
    fn define_derivatives(&mut self) {
        let value = Parameter::new("value_", Scalar);
        let parameters = [value, Parameter::new("axis_", Scalar), Parameter::new("other_axis_", Scalar)];
        let statements = "\
float area_ = dFdx(axis_) * dFdy(other_axis_) - dFdy(axis_) * dFdx(other_axis_);
return (dFdx(value_) * dFdy(other_axis_) - dFdy(value_) * dFdx(other_axis_)) / area_;";
        self.define_function("differentiate_", &parameters, Scalar, statements);

        let parameters = [value, Parameter::new("pixel_", Vec2)];
        self.define_expression("derivative_x_", &parameters, Scalar, "differentiate_(value_, pixel_.x, pixel_.y)");
        self.define_expression("derivative_y_", &parameters, Scalar, "differentiate_(value_, pixel_.y, pixel_.x)");
    }
}

/// Renames the types and built-in functions in the GLSL `statements` to those of `dialect`.
fn translate_from_glsl(statements: &str, dialect: Dialect) -> String {
    let mut statements = statements.to_owned();
    for ty in [Scalar, Vec2, Vec4] {
        let prefix = if dialect == Dialect::Wgsl { "var" } else { dialect.get_float_type(ty) };
        statements = statements.replace(&format!("{} ", Dialect::Glsl.get_float_type(ty)), &format!("{prefix} "));
    }
    let functions = [
        ("vec2", dialect.get_float_type(Vec2)),
        ("vec4", dialect.get_float_type(Vec4)),
        ("mix", dialect.select_text("mix", "mix", "lerp")),
        ("fract", dialect.select_text("fract", "fract", "frac")),
        ("dFdx", dialect.get_derivative_function(Axis::X)),
        ("dFdy", dialect.get_derivative_function(Axis::Y)),
    ];
    for (glsl_name, name) in functions {
        statements = statements.replace(&format!("{glsl_name}("), &format!("{name}("));
    }
    statements
}

/// Returns the expression that converts `color` from the color space of `material` to sRGB-encoded values.
pub(super) fn convert_to_srgb(material: &Material, color: &str) -> String {
    match material.color_space {
        ColorSpace::Linear => format!("encode_srgb_({color})"),
        ColorSpace::Stored => color.into(),
    }
}

/// Returns the expression that converts `color` from the color space of `material` to linear light.
pub(super) fn convert_to_linear(material: &Material, color: &str) -> String {
    match material.color_space {
        ColorSpace::Linear => color.into(),
        ColorSpace::Stored => format!("decode_srgb_({color})"),
    }
}
