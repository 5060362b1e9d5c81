//! The textures and buffers that the passes of a plan share.

use effuse_compiler::emit::blit::BlitKind;
use effuse_compiler::error::{Error, Result};
use effuse_plan::frame::Destination;
use effuse_plan::{IndexVec, Pass, Plan, TexelFormat, TextureBinding, TextureId, Transfer};
use wgpu::{BindingResource, TextureUsages};

use super::loop_limit::LoopLimitFlag;
use super::uniforms::UniformPool;
use crate::gpu::blit::Blit;
use crate::gpu::descriptors::to_texture_format;
use crate::gpu::engine::Engine;
use crate::gpu::target::{ColorTargetState, Target};

/// The memory that a pass writes.
#[derive(Clone)]
pub(super) enum Storage {
    Texture(Target),
    Buffer(wgpu::Buffer),
}

impl Storage {
    fn new(engine: &Engine, size: [u32; 2], format: TexelFormat) -> Self {
        if format != TexelFormat::Buffer {
            return Self::Texture(create_target(engine, size, format));
        }
        Self::Buffer(engine.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("effuse"),
            size: format.get_byte_count(size),
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        }))
    }

    pub fn as_binding(&self) -> BindingResource<'_> {
        match self {
            Self::Texture(target) => BindingResource::TextureView(&target.view),
            Self::Buffer(buffer) => buffer.as_entire_binding(),
        }
    }

    pub fn into_target(self) -> Result<Target> {
        match self {
            Self::Texture(target) => Ok(target),
            Self::Buffer(_) => Err(Error::Internal("a buffer is used as a render attachment".into())),
        }
    }
}

/// Whether both are the same view or buffer.
impl PartialEq for Storage {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Texture(target), Self::Texture(other_target)) => target.view == other_target.view,
            (Self::Buffer(buffer), Self::Buffer(other_buffer)) => buffer == other_buffer,
            _ => false,
        }
    }
}

/// The texture of [`Destination::IntermediateTarget`].
struct IntermediateTarget {
    target: Target,
    /// The blit that presents it, for each kind of output that has been used.
    blits: Vec<PresentBlit>,
}

struct PresentBlit {
    output_state: ColorTargetState,
    transfer: Transfer,
    blit: Blit,
}

impl IntermediateTarget {
    fn find_blit(&self, output: &Target, transfer: Transfer) -> Option<&Blit> {
        let is_match = |entry: &&PresentBlit| entry.output_state == output.get_state() && entry.transfer == transfer;
        self.blits.iter().find(is_match).map(|entry| &entry.blit)
    }
}

/// The copy of a feedback texture's contents into its resized replacement, which waits for the next frame's encoder.
struct FeedbackCopy {
    blit: Blit,
    destination: Target,
}

pub(super) struct Resources {
    /// The copies of each texture: two for feedback, one for any other, and none before it is created.
    textures: IndexVec<TextureId, Vec<Storage>>,
    /// Which copy of each feedback texture the current frame writes: 0 or 1.
    pub ping_pong_index: usize,
    feedback_copies: Vec<FeedbackCopy>,
    intermediate_target: Option<IntermediateTarget>,
    /// The texture of each of the plan's images.
    pub images: Vec<wgpu::TextureView>,
    pub uniforms: UniformPool,
    /// `None` if no pass binds it.
    pub loop_limit_flag: Option<LoopLimitFlag>,
}

impl Resources {
    pub fn new(engine: &Engine, plan: &Plan) -> Self {
        let binds_flag = plan.passes.iter().any(Pass::has_user_loops);
        Self {
            textures: vec![Vec::new(); plan.textures.len()].into(),
            ping_pong_index: 0,
            feedback_copies: Vec::new(),
            intermediate_target: None,
            images: Vec::new(),
            uniforms: UniformPool::default(),
            loop_limit_flag: binds_flag.then(|| LoopLimitFlag::new(engine)),
        }
    }

    pub fn create_texture(&mut self, engine: &Engine, plan: &Plan, id: TextureId, size: [u32; 2]) -> Result<()> {
        let texture = &plan.textures[id];
        let copies = (0..texture.lifetime.get_copy_count()).map(|_| Storage::new(engine, size, texture.format));
        self.textures[id] = engine.with_error_scope(|| Ok(copies.collect()))?;
        Ok(())
    }

    pub fn resize_feedback(&mut self, engine: &Engine, plan: &Plan, id: TextureId, size: [u32; 2]) -> Result<()> {
        let source = self.get_previous_copy(id)?.clone().into_target()?;
        self.create_texture(engine, plan, id, size)?;
        let destination = self.get_previous_copy(id)?.clone().into_target()?;
        let create_blit = || Ok(Blit::new(engine, BlitKind::Resize, Transfer::None, &source.view, &destination));
        let blit = engine.with_error_scope(create_blit)?;
        self.feedback_copies.push(FeedbackCopy { blit, destination });
        Ok(())
    }

    pub fn record_feedback_copies(&mut self, engine: &Engine, encoder: &mut wgpu::CommandEncoder) {
        for FeedbackCopy { blit, destination } in self.feedback_copies.drain(..) {
            blit.record(engine, encoder, &destination);
        }
    }

    pub fn cancel_feedback_copies(&mut self) {
        self.feedback_copies.clear();
    }

    pub fn swap_feedback(&mut self) {
        self.ping_pong_index ^= 1;
    }

    pub fn create_intermediate_target(&mut self, engine: &Engine, size: [u32; 2], format: TexelFormat) -> Result<()> {
        let target = engine.with_error_scope(|| Ok(create_target(engine, size, format)))?;
        self.intermediate_target = Some(IntermediateTarget { target, blits: Vec::new() });
        Ok(())
    }

    /// Creates the blit from the intermediate target to `output`, unless it exists.
    pub fn prepare_present(&mut self, engine: &Engine, output: &Target, transfer: Transfer) -> Result<()> {
        let intermediate =
            self.intermediate_target.as_mut().ok_or_else(|| create_missing_error("the intermediate target"))?;
        if intermediate.find_blit(output, transfer).is_none() {
            let source = &intermediate.target.view;
            let blit =
                engine.with_error_scope(|| Ok(Blit::new(engine, BlitKind::Present, transfer, source, output)))?;
            intermediate.blits.push(PresentBlit { output_state: output.get_state(), transfer, blit });
        }
        Ok(())
    }

    pub fn record_present(
        &self,
        engine: &Engine,
        encoder: &mut wgpu::CommandEncoder,
        output: &Target,
        transfer: Transfer,
    ) -> Result<()> {
        let blit = self.get_intermediate_target()?.find_blit(output, transfer);
        blit.ok_or_else(|| create_missing_error("the blit to the output"))?.record(engine, encoder, output);
        Ok(())
    }

    /// Returns what `destination` refers to in the current frame.
    pub fn get_storage(&self, destination: Destination, output: &Target) -> Result<Storage> {
        Ok(match destination {
            Destination::Output => Storage::Texture(output.clone()),
            Destination::IntermediateTarget => Storage::Texture(self.get_intermediate_target()?.target.clone()),
            Destination::Texture(id) => self.get_current_copy(id)?.clone(),
        })
    }

    /// Returns what `binding` refers to in the current frame.
    pub fn get_texture_binding(&self, binding: TextureBinding) -> Result<BindingResource<'_>> {
        match binding {
            TextureBinding::Image(id) => {
                let view =
                    self.images.get(id.to_index()).ok_or_else(|| create_missing_error(&format!("image {id}")))?;
                Ok(BindingResource::TextureView(view))
            }
            TextureBinding::Texture(id) => Ok(self.get_current_copy(id)?.as_binding()),
            TextureBinding::Previous(id) => Ok(self.get_previous_copy(id)?.as_binding()),
        }
    }

    fn get_intermediate_target(&self) -> Result<&IntermediateTarget> {
        self.intermediate_target.as_ref().ok_or_else(|| create_missing_error("the intermediate target"))
    }

    fn get_current_copy(&self, id: TextureId) -> Result<&Storage> {
        self.get_copy(id, self.ping_pong_index)
    }

    fn get_previous_copy(&self, id: TextureId) -> Result<&Storage> {
        self.get_copy(id, self.ping_pong_index ^ 1)
    }

    fn get_copy(&self, id: TextureId, copy_index: usize) -> Result<&Storage> {
        match self.textures[id].as_slice() {
            [] => Err(create_missing_error(&format!("texture {id}"))),
            [only_copy] => Ok(only_copy),
            copies => Ok(&copies[copy_index]),
        }
    }
}

fn create_target(engine: &Engine, size: [u32; 2], format: TexelFormat) -> Target {
    Target::from_view(&engine.create_render_texture(size, format, TextureUsages::empty()), to_texture_format(format))
}

/// Returns the internal error for a command that uses `object` before another has created it.
pub(super) fn create_missing_error(object: &str) -> Error {
    Error::Internal(format!("{object} is used before it is created"))
}
