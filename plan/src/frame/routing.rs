//! Where each pass writes, how much of it, and with which stage.

use super::command::{Destination, Viewport};
use super::inputs::{DeviceCapabilities, OutputPrecision, OutputTarget};
use crate::pass::{Pass, Stage, Transfer};
use crate::plan::Plan;
use crate::program::Registers;
use crate::render::{Background, Drawing, Mesh, Pipeline, RenderStage, Scene, Shape};
use crate::resource::TexelFormat;

/// Up to this cost, a pass is no slower as a fragment shader than the copy that a compute shader would need.
const MAX_TRIVIAL_COST: u32 = 24;

/// Each layer that is blended in an 8-bit target adds up to half a level of rounding error.
const MAX_8_BIT_LAYER_COUNT: usize = 3;

/// How a pass writes its result in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PassRoute {
    /// Where it writes.
    pub destination: Destination,
    /// The format of `destination` if the compute stage writes it, and `None` if the render stage does.
    pub storage_format: Option<TexelFormat>,
    /// The conversion that its shader applies to each color.
    pub transfer: Transfer,
    /// The part of `destination` that it writes.
    pub viewport: Viewport,
    /// Whether it replaces every texel of `destination`.
    pub is_replaced: bool,
    /// Whether its condition holds.
    pub is_enabled: bool,
}

/// Routes the passes of one frame.
pub(super) struct Router<'a> {
    plan: &'a Plan,
    device: &'a DeviceCapabilities,
    registers: &'a Registers,
    output: &'a OutputTarget,
    /// The format of the intermediate target, if this frame needs one.
    pub intermediate_format: Option<TexelFormat>,
}

impl<'a> Router<'a> {
    pub fn new(
        plan: &'a Plan,
        device: &'a DeviceCapabilities,
        registers: &'a Registers,
        output: &'a OutputTarget,
    ) -> Self {
        let mut router = Self { plan, device, registers, output, intermediate_format: None };
        router.intermediate_format = plan.passes.last().and_then(|pass| router.choose_intermediate_format(pass));
        router
    }

    pub fn route_pass(&self, pass: &Pass) -> PassRoute {
        let is_enabled = pass.condition.is_none_or(|condition| self.registers.is_true(condition));
        if let Some(id) = pass.target {
            let texture = &self.plan.textures[id];
            let capacity = self.registers.get_size(texture.size);
            let requested_size = self.registers.get_size(pass.extent);
            let size = [0, 1].map(|axis| requested_size[axis].min(capacity[axis]));
            return PassRoute {
                destination: Destination::Texture(id),
                storage_format: self.choose_storage_format(pass, texture.format),
                transfer: Transfer::None,
                viewport: Viewport::from_size(size),
                is_replaced: size == capacity,
                is_enabled,
            };
        }
        if let Some(format) = self.intermediate_format {
            return PassRoute {
                destination: Destination::IntermediateTarget,
                storage_format: self.choose_storage_format(pass, format),
                transfer: Transfer::None,
                viewport: Viewport::from_size(self.output.viewport.size),
                is_replaced: true,
                is_enabled,
            };
        }
        let is_compute = self.is_compute(pass, self.output.is_renderable);
        PassRoute {
            destination: Destination::Output,
            storage_format: self.get_output_storage_format().filter(|_| is_compute),
            transfer: self.output.transfer,
            viewport: self.output.viewport,
            is_replaced: self.output.is_replaced,
            is_enabled,
        }
    }

    /// Returns `format` if `pass` writes an internal texture of that format with its compute stage.
    fn choose_storage_format(&self, pass: &Pass, format: TexelFormat) -> Option<TexelFormat> {
        let is_renderable = format != TexelFormat::Buffer && (self.device.can_render_floats || !format.is_32_bit());
        self.is_compute(pass, is_renderable).then_some(format)
    }

    fn is_compute(&self, pass: &Pass, is_renderable: bool) -> bool {
        pass.compute.is_some() && (self.device.stage == Stage::Compute || !is_renderable)
    }

    /// Returns the output's format if a compute shader, which cannot blend or offset its writes, can write the frame.
    fn get_output_storage_format(&self) -> Option<TexelFormat> {
        self.output.storage_format.filter(|_| self.output.is_replaced)
    }

    /// Returns the format of the texture that `last_pass` writes, if it cannot write the output directly.
    fn choose_intermediate_format(&self, last_pass: &Pass) -> Option<TexelFormat> {
        if let Some(render @ RenderStage { drawing: Drawing::Scene(scene), .. }) = &last_pass.render {
            return if self.can_draw_directly(render, scene) { None } else { Some(TexelFormat::Rgba16Float) };
        }
        let prefers_compute = self.device.stage == Stage::Compute && last_pass.cost > MAX_TRIVIAL_COST;
        if !prefers_compute || self.get_output_storage_format().is_some() {
            return None;
        }
        match self.output.precision {
            OutputPrecision::Float32 => Some(TexelFormat::Rgba32Float),
            _ => Some(TexelFormat::Rgba16Float),
        }
    }

    /// Returns whether drawing `scene` into the output gives what half floats give, up to rounding.
    ///
    /// Meshes must be blended in the plan's color space. A normalized target also clamps and rounds the background and
    /// each layer before it blends or resolves them. Surface colors are already between 0 and 1.
    fn can_draw_directly(&self, render: &RenderStage, scene: &Scene) -> bool {
        let output = self.output;
        if !output.is_replaced || output.sample_count != 1 || output.transfer != Transfer::None {
            return false;
        }
        let mut layer_count = 0_usize;
        for mesh in &scene.meshes {
            layer_count = layer_count.saturating_add(count_blended_layers(mesh, &render.pipelines[mesh.pipeline]));
        }
        match (output.precision, scene.background) {
            (OutputPrecision::Float32, _) => false,
            (OutputPrecision::Rgba16Float, _) => true,
            _ if layer_count == 0 && scene.sample_count == 1 => true,
            (OutputPrecision::Rgba8, Background::Color(color)) => {
                let is_normalized = color.iter().all(|&channel| (0.0..=1.0).contains(&self.registers[channel]));
                is_normalized && layer_count <= MAX_8_BIT_LAYER_COUNT
            }
            _ => false,
        }
    }
}

/// Estimates how many times `mesh` blends into one pixel. A model may stack any number of triangles.
fn count_blended_layers(mesh: &Mesh, pipeline: &Pipeline) -> usize {
    match mesh.shape {
        _ if !pipeline.is_blended => 0,
        Shape::Model(_) => usize::MAX,
        _ => 1 + usize::from(mesh.draws_back_first),
    }
}
