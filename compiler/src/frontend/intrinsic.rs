//! The operations that a shading language cannot express, such as evaluating an input at another position.
//!
//! A prelude declares each intrinsic as a stub function, so that calls to it pass type checking. A front end resolves
//! its stubs once, with [`Intrinsic::resolve_stub`], and the inliner replaces the calls with IR.
//! `shaders/shared/intrinsics.wgsl` documents the arguments.

use naga::{Function, Module};

use super::layout::count_type_scalars;
use crate::diagnostic::{Diagnostic, DiagnosticCode};

/// A function that the compiler implements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    /// The uv at which the value is evaluated.
    CurrentUv,
    /// The direction of the camera ray through the pixel.
    ViewRay,
    /// The local and world position and normal of the mesh being shaded.
    MeshSurface,
    /// The position, normal and uv of a mesh's vertex.
    MeshVertex,
    /// The time in seconds.
    CurrentTime,
    /// The seconds since the previous frame.
    DeltaTime,
    /// The index of the frame.
    FrameIndex,
    /// The size of the frame in pixels.
    FrameSize,
    /// The pointer's uv, and whether it is pressed.
    PointerState,
    /// Whether the node's `Any` and `Vector` ports hold a color.
    IsColor,
    /// Whether the node's first input is a color that was widened from a scalar.
    IsScalarInput,
    /// Whether the graph's color space is linear.
    IsLinear,
    /// Whether an optional input has a value.
    IsGiven,
    /// Evaluates a value at another uv.
    EvaluateAt,
    /// Evaluates a value with an offset added to the node's position input, or else to uv.
    EvaluateWithOffset,
    /// Gives a discontinuous position explicit derivatives along x and y.
    MarkDerivatives,
    /// Declares a value to be a continuous function of a position.
    MarkContinuous,
    /// Declares that the gradient of a proxy may replace that of a value.
    MarkGradient,
    /// Declares the minimum of a signed distance, and its disc limit: the radius in pixels below which the shape is
    /// antialiased as a disc.
    MarkInterior,
    /// The change of a value per pixel, corrected at discontinuities.
    GetPixelGradient,
    /// The minimum of a signed distance, its disc limit, and whether they are known.
    GetInterior,
    /// Like `GetInterior`, for the negated distance, whose interior is the holes of the shape.
    GetHoleInterior,
    /// Samples a value on a grid, which makes an intermediate image.
    StoreIntermediate,
    /// The size of an intermediate in texels.
    IntermediateSize,
    /// Reads the nearest texel of an intermediate.
    FetchTexel,
    /// Reads an intermediate with bilinear interpolation, clamped to its edges.
    FetchBilinear,
    /// Like `FetchBilinear`, with a wrap mode.
    FetchBilinearWrapped,
    /// Like `FetchBilinearWrapped`, but premultiplies each texel of a color.
    FetchBilinearStraightAlpha,
    /// Applies a wrap mode to a coordinate.
    WrapCoordinate,
    /// Samples an image, with the mip level from derivatives.
    SampleImage,
    /// Samples an image at an explicit mip level.
    SampleImageLevel,
    /// The same image with no color conversion or premultiplication.
    AsData,
    /// The same image, loaded as a color table.
    AsColorTable,
    /// The size of an image in texels.
    ImageSize,
    /// Reads the nearest texel of an image.
    LoadImageTexel,
    /// Creates a mesh from a shape, a world position and a color.
    CreateMesh,
    /// Swaps the front and back faces of a mesh.
    MirrorMesh,
    /// Concatenates two lists of meshes.
    JoinMeshes,
    /// Draws meshes over a background, which makes an intermediate image.
    DrawScene,
}

/// The name of an intrinsic in a prelude, and its shape in scalars.
struct IntrinsicSignature {
    intrinsic: Intrinsic,
    name: &'static str,
    argument_widths: &'static [usize],
    result_width: usize,
}

const SIGNATURES: &[IntrinsicSignature] = &[
    IntrinsicSignature::new(Intrinsic::CurrentUv, "current_uv", &[], 2),
    IntrinsicSignature::new(Intrinsic::ViewRay, "view_ray", &[], 3),
    IntrinsicSignature::new(Intrinsic::MeshSurface, "mesh_surface", &[], 12),
    IntrinsicSignature::new(Intrinsic::MeshVertex, "mesh_vertex", &[], 8),
    IntrinsicSignature::new(Intrinsic::CurrentTime, "current_time", &[], 1),
    IntrinsicSignature::new(Intrinsic::DeltaTime, "frame_step", &[], 1),
    IntrinsicSignature::new(Intrinsic::FrameIndex, "frame_index", &[], 1),
    IntrinsicSignature::new(Intrinsic::FrameSize, "frame_size", &[], 2),
    IntrinsicSignature::new(Intrinsic::PointerState, "pointer_state", &[], 3),
    IntrinsicSignature::new(Intrinsic::IsColor, "is_color", &[], 1),
    IntrinsicSignature::new(Intrinsic::IsScalarInput, "is_scalar_input", &[], 1),
    IntrinsicSignature::new(Intrinsic::IsLinear, "is_linear", &[], 1),
    IntrinsicSignature::new(Intrinsic::IsGiven, "is_given", &[1], 1),
    IntrinsicSignature::new(Intrinsic::EvaluateAt, "at", &[4, 2], 4),
    IntrinsicSignature::new(Intrinsic::EvaluateWithOffset, "moved", &[4, 2], 4),
    IntrinsicSignature::new(Intrinsic::MarkDerivatives, "sloped", &[2, 2, 2], 2),
    IntrinsicSignature::new(Intrinsic::MarkContinuous, "mark_continuous", &[1, 2], 1),
    IntrinsicSignature::new(Intrinsic::MarkGradient, "mark_gradient", &[1, 1], 1),
    IntrinsicSignature::new(Intrinsic::MarkInterior, "mark_interior", &[1, 1, 1], 1),
    IntrinsicSignature::new(Intrinsic::GetPixelGradient, "get_pixel_gradient", &[1], 2),
    IntrinsicSignature::new(Intrinsic::GetInterior, "get_interior", &[1], 3),
    IntrinsicSignature::new(Intrinsic::GetHoleInterior, "get_hole_interior", &[1], 3),
    IntrinsicSignature::new(Intrinsic::StoreIntermediate, "store", &[4, 2, 1, 1], 1),
    IntrinsicSignature::new(Intrinsic::IntermediateSize, "picture_size", &[1], 2),
    IntrinsicSignature::new(Intrinsic::FetchTexel, "texel", &[1, 2], 4),
    IntrinsicSignature::new(Intrinsic::FetchBilinear, "tap", &[1, 2], 4),
    IntrinsicSignature::new(Intrinsic::FetchBilinearWrapped, "tap_with_wrap", &[1, 2, 1], 4),
    IntrinsicSignature::new(Intrinsic::FetchBilinearStraightAlpha, "tap_straight", &[1, 2, 1], 4),
    IntrinsicSignature::new(Intrinsic::WrapCoordinate, "wrap_coordinate", &[1, 1, 1], 1),
    IntrinsicSignature::new(Intrinsic::SampleImage, "sample", &[1, 2, 1, 1], 4),
    IntrinsicSignature::new(Intrinsic::SampleImageLevel, "sample_level", &[1, 2, 1, 1, 1], 4),
    IntrinsicSignature::new(Intrinsic::AsData, "as_data", &[1], 1),
    IntrinsicSignature::new(Intrinsic::AsColorTable, "as_color_table", &[1], 1),
    IntrinsicSignature::new(Intrinsic::ImageSize, "image_size", &[1], 2),
    IntrinsicSignature::new(Intrinsic::LoadImageTexel, "image_texel", &[1, 2], 4),
    IntrinsicSignature::new(Intrinsic::CreateMesh, "make_mesh", &[4, 4, 12, 3, 4], 1),
    IntrinsicSignature::new(Intrinsic::MirrorMesh, "mirror_mesh", &[1, 1], 1),
    IntrinsicSignature::new(Intrinsic::JoinMeshes, "joined", &[1, 1], 1),
    IntrinsicSignature::new(Intrinsic::DrawScene, "draw", &[1, 4, 3, 16, 1], 1),
];

impl IntrinsicSignature {
    const fn new(
        intrinsic: Intrinsic,
        name: &'static str,
        argument_widths: &'static [usize],
        result_width: usize,
    ) -> Self {
        Self { intrinsic, name, argument_widths, result_width }
    }

    /// Whether `function` takes its arguments by value, and has this signature's widths.
    fn matches_function(&self, module: &Module, function: &Function) -> bool {
        let get_width = |ty| match module.types[ty].inner.pointer_space() {
            Some(_) => None,
            None => Some(count_type_scalars(module, ty)),
        };
        let argument_widths = function.arguments.iter().map(|argument| get_width(argument.ty));
        let result_width = function.result.as_ref().and_then(|result| get_width(result.ty));
        argument_widths.eq(self.argument_widths.iter().copied().map(Some)) && result_width == Some(self.result_width)
    }
}

impl Intrinsic {
    /// Returns the intrinsic that the prelude function `name` declares, or `None` for an ordinary function.
    ///
    /// Fails if `name` is an intrinsic's, but `function` has another signature.
    pub fn resolve_stub(name: &str, module: &Module, function: &Function) -> Result<Option<Self>, Diagnostic> {
        let Some(signature) = SIGNATURES.iter().find(|signature| signature.name == name) else { return Ok(None) };
        if !signature.matches_function(module, function) {
            let message = format!("the shared function `{name}` does not have the signature of the intrinsic `{name}`");
            return Err(Diagnostic::new(DiagnosticCode::InvalidShader, message)
                .with_help("rename the function, or declare it as the built-in `shared/intrinsics.wgsl` does"));
        }
        Ok(Some(signature.intrinsic))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve_first_function(source: &str) -> Result<Option<Intrinsic>, Diagnostic> {
        let module = naga::front::wgsl::parse_str(source).unwrap();
        let (_, function) = module.functions.iter().next().unwrap();
        Intrinsic::resolve_stub(function.name.as_deref().unwrap(), &module, function)
    }

    #[test]
    fn prelude_declares_every_intrinsic_with_its_signature() {
        let prelude_files = effuse_shaders::files().filter(|&(category, _, _)| category == "shared");
        let prelude: String = prelude_files.map(|(_, _, source)| source).collect();
        let module = naga::front::wgsl::parse_str(&prelude).unwrap();
        for signature in SIGNATURES {
            let mut functions = module.functions.iter().map(|(_, function)| function);
            let stub = functions.find(|function| function.name.as_deref() == Some(signature.name)).unwrap();
            assert_eq!(Intrinsic::resolve_stub(signature.name, &module, stub), Ok(Some(signature.intrinsic)));
        }
    }

    #[test]
    fn ordinary_function_is_not_an_intrinsic() {
        assert_eq!(resolve_first_function("fn halve(x: f32) -> f32 { return 0.5 * x; }"), Ok(None));
    }

    #[test]
    fn stub_with_another_signature_is_an_error() {
        for source in [
            "fn at(field: vec4f) -> vec4f { return field; }",
            "fn at(field: vec4f, uv: vec3f) -> vec4f { return field; }",
            "fn at(field: vec4f, uv: vec2f) -> f32 { return field.x; }",
            "fn at(field: ptr<function, vec4f>, uv: vec2f) -> vec4f { return *field; }",
        ] {
            let diagnostic = resolve_first_function(source).unwrap_err();
            assert!(diagnostic.message.contains("signature of the intrinsic `at`"), "{source}");
        }
    }
}
