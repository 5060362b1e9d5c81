//! Builds the IR of a call to an [`Intrinsic`]. `shaders/shared/intrinsics.wgsl` documents their arguments.

mod arguments;
mod hints;
mod meshes;
mod positions;
mod textures;

use effuse_plan::FrameInput;
use smallvec::smallvec;

use self::arguments::ArgumentReader;
use super::error::Result;
use super::inliner::Inliner;
use super::memory::SymbolicValue;
use crate::frontend::Intrinsic;
use crate::ir::{Op, Operands, Variable, VertexAttribute};

/// The pointer's u and v, and whether it is pressed.
const POINTER_INPUTS: [FrameInput; 3] = [FrameInput::Pointer(0), FrameInput::Pointer(1), FrameInput::Pointer(2)];

impl Inliner<'_> {
    /// Returns the scalars of the result of `intrinsic`.
    pub(super) fn call_intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[SymbolicValue]) -> Result<Operands> {
        let arguments = &mut ArgumentReader::new(arguments)?;
        let context = self.context;
        let ir = &mut *self.ir;
        let result = match intrinsic {
            Intrinsic::CurrentUv => self.build_variables(&Variable::UV),
            Intrinsic::ViewRay => self.build_variables(&Variable::RAY),
            Intrinsic::MeshSurface => self.build_variables(&Variable::SURFACE),
            Intrinsic::MeshVertex => {
                VertexAttribute::ALL.iter().map(|&attribute| ir.build_attribute(attribute)).collect()
            }
            Intrinsic::EvaluateAt => self.call_evaluate_at(arguments)?,
            Intrinsic::EvaluateWithOffset => self.call_evaluate_with_offset(arguments)?,

            Intrinsic::CurrentTime => smallvec![ir.build_frame_input(FrameInput::Time)],
            Intrinsic::DeltaTime => smallvec![ir.build_frame_input(FrameInput::DeltaTime)],
            Intrinsic::FrameIndex => smallvec![ir.build_frame_input(FrameInput::FrameIndex)],
            Intrinsic::FrameSize => Operands::from_slice(&ir.build_frame_size()),
            Intrinsic::PointerState => POINTER_INPUTS.into_iter().map(|input| ir.build_frame_input(input)).collect(),

            Intrinsic::IsColor => smallvec![ir.build_bool(context.is_color)],
            Intrinsic::IsScalarInput => smallvec![ir.build_bool(context.is_scalar_input)],
            Intrinsic::IsLinear => smallvec![ir.build_bool(context.is_linear)],
            Intrinsic::IsGiven => {
                let is_missing = ir.is_missing_input(arguments.read_scalar()?);
                smallvec![ir.build_bool(!is_missing)]
            }

            Intrinsic::MarkDerivatives => hints::mark_derivatives(ir, arguments)?,
            Intrinsic::MarkContinuous => smallvec![hints::mark_continuous(ir, arguments)?],
            Intrinsic::MarkGradient => smallvec![hints::mark_gradient(ir, arguments)?],
            Intrinsic::MarkInterior => smallvec![hints::mark_interior(ir, arguments)?],
            Intrinsic::GetPixelGradient => hints::query_gradient(ir, arguments)?,
            Intrinsic::GetInterior | Intrinsic::GetHoleInterior => {
                hints::query_interior(ir, arguments, intrinsic == Intrinsic::GetHoleInterior)?
            }

            Intrinsic::StoreIntermediate => smallvec![self.call_store_intermediate(arguments)?],
            Intrinsic::IntermediateSize => Operands::from_slice(&self.call_intermediate_size(arguments)?),
            Intrinsic::FetchTexel => self.call_fetch(arguments, Op::Fetch)?.into(),
            Intrinsic::FetchBilinear => self.call_fetch(arguments, Op::FetchBilinear)?.into(),
            Intrinsic::FetchBilinearWrapped | Intrinsic::FetchBilinearStraightAlpha => {
                let premultiplies = intrinsic == Intrinsic::FetchBilinearStraightAlpha && context.is_color;
                self.call_fetch_wrapped(arguments, premultiplies)?.into()
            }
            Intrinsic::WrapCoordinate => smallvec![self.call_wrap_coordinate(arguments)?],

            Intrinsic::SampleImage | Intrinsic::SampleImageLevel => {
                self.call_sample_image(arguments, intrinsic == Intrinsic::SampleImageLevel)?.into()
            }
            Intrinsic::AsData | Intrinsic::AsColorTable => {
                smallvec![self.call_as_data(arguments, intrinsic == Intrinsic::AsColorTable)?]
            }
            Intrinsic::ImageSize => Operands::from_slice(&self.call_image_size(arguments)?),
            Intrinsic::LoadImageTexel => self.call_load_image_texel(arguments)?.into(),

            Intrinsic::CreateMesh => smallvec![self.call_create_mesh(arguments)?],
            Intrinsic::MirrorMesh => smallvec![self.call_mirror_mesh(arguments)?],
            Intrinsic::JoinMeshes => smallvec![self.call_join_meshes(arguments)?],
            Intrinsic::DrawScene => smallvec![self.call_draw_scene(arguments)?],
        };
        arguments.check_exhausted()?;
        Ok(result)
    }
}
