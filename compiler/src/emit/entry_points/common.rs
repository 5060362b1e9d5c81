//! The support code that the entry points of both stages use.

use effuse_plan::{Shader, Transfer};

use super::features::{FastPath, PassFeatures, RowOrder};
use crate::analysis::mip_level::format_mip_level;

const SHADE_EITHER_PATH: &str = "
fn shade_either_path(pixel: vec2f) -> vec4f {
    if is_fast_tile(pixel) {
        return shade_fast_path(pixel);
    }
    return shade(pixel);
}
";

/// Completes the pass's own `code` with what both stages share, and with a variant for each of `transfers`.
pub(crate) fn emit_shader(mut code: String, features: &PassFeatures, transfers: &[Transfer]) -> Shader {
    code += &emit_pixel_mapping(features.row_order);
    if features.uses_quads {
        code += &emit_gradient_sampling();
    }
    if features.fast_path == FastPath::Branch {
        code += SHADE_EITHER_PATH;
    }
    let transfers = transfers.iter().map(|&transfer| (transfer, generate_transfer_wgsl(transfer))).collect();
    Shader { common: code, transfers }
}

/// Returns the definition of `fn transfer(color: vec4f) -> vec4f`.
pub(crate) fn generate_transfer_wgsl(transfer: Transfer) -> String {
    let function = match transfer {
        Transfer::None => return "fn transfer(color: vec4f) -> vec4f { return color; }\n".into(),
        Transfer::ToLinear => "srgb_to_linear",
        Transfer::ToSrgb => "linear_to_srgb",
    };
    let curves = effuse_shaders::SRGB;
    format!("{curves}\nfn transfer(color: vec4f) -> vec4f {{ return vec4f({function}(color.rgb), color.a); }}\n")
}

/// Defines `get_pixel`, from a position in the destination to a pixel, and `Y_SIGN`, the derivative of its y.
fn emit_pixel_mapping(row_order: RowOrder) -> String {
    let y_sign = if row_order == RowOrder::BottomFirst { "1.0" } else { "-1.0" };
    let pixel = match row_order {
        RowOrder::BottomFirst => "position",
        RowOrder::TopFirst => "vec2f(position.x, frame.extent.y - position.y)",
        RowOrder::Output => "vec2f(position.x - frame.origin.x, frame.origin.y - position.y)",
    };
    format!("\nconst Y_SIGN = {y_sign};\nfn get_pixel(position: vec2f) -> vec2f {{ return {pixel}; }}\n")
}

/// Defines `sample_with_gradients`, which computes the exact mip level. A sampler only approximates it, and each
/// adapter does so differently.
fn emit_gradient_sampling() -> String {
    let level = format_mip_level("squared_footprint");
    format!(
        "
fn sample_with_gradients(image: texture_2d<f32>, image_sampler: sampler, uv: vec2f, dx: vec2f, dy: vec2f) -> vec4f {{
    let size = vec2f(textureDimensions(image));
    let squared_footprint = max(dot(dx * size, dx * size), dot(dy * size, dy * size));
    return textureSampleLevel(image, image_sampler, uv, {level});
}}
"
    )
}
