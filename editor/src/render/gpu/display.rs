//! The passes of `display.wgsl`, which convert a rendered frame to a texture that egui can draw.

use effuse::gpu::{OffscreenTarget, TextureReadback};
use effuse::graph::ColorSpace;
use effuse::wgpu::util::DeviceExt;
use effuse::wgpu::{self, TextureFormat, TextureUsages};
use effuse::{Engine, Result};
use egui::Color32;

use super::context::{DeviceSharing, RenderContext};

/// egui's renderer expects sRGB-encoded values in a format that does not decode them.
const DISPLAY_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const SUMMARY_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
const SUMMARY_SIZE: [u32; 2] = [3, 1];

/// The maximum block size that minification selects. It bounds the loop of one fragment.
const MAX_BLOCK_SIZE: u32 = 64;
/// The value of `Parameters::channel` that selects all channels.
const ALL_CHANNELS: u32 = 4;

/// How an 8-bit frame is converted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameConversion {
    /// The width and height of the block of texels that one output pixel averages.
    block_size: u32,
    /// The channel to show in gray. `None` shows all of them.
    channel: Option<u32>,
}

impl FrameConversion {
    /// Returns the conversion for a frame of `frame_size` that spans `screen_width` physical pixels.
    pub fn new(context: &RenderContext, frame_size: [u32; 2], screen_width: u32, channel: Option<u32>) -> Self {
        let [width, height] = frame_size;
        let max_dimension = context.get_window().device.limits().max_texture_dimension_2d;
        let minification = (width / screen_width.max(1)).clamp(1, MAX_BLOCK_SIZE);
        Self { block_size: minification.max(width.max(height).div_ceil(max_dimension)), channel }
    }
}

/// The value of a frame whose pixels are all equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConstantColor {
    pub value: [f32; 4],
    pub color: Color32,
}

/// The pipelines of `display.wgsl`, on the preview engine.
pub struct DisplayPipelines {
    context: RenderContext,
    engine: Engine,
    convert_frame: Pipeline,
    convert_values: Pipeline,
    summarize_rows: Pipeline,
    summarize_frame: Pipeline,
}

struct Pipeline {
    pipeline: wgpu::RenderPipeline,
    format: TextureFormat,
}

/// The resources of a pass. Each pipeline has a derived layout, so exactly those that it uses must be present.
struct PassInputs<'a> {
    frame: &'a OffscreenTarget,
    parameters: Option<&'a wgpu::Buffer>,
    summaries: Option<&'a wgpu::Texture>,
}

impl DisplayPipelines {
    /// Returns the pipelines in `cache`, which a worker's first call fills.
    pub fn get_or_create<'a>(cache: &'a mut Option<Self>, context: &RenderContext) -> Result<&'a Self> {
        match cache {
            Some(pipelines) => Ok(pipelines),
            None => Ok(cache.insert(Self::new(context)?)),
        }
    }

    fn new(context: &RenderContext) -> Result<Self> {
        let engine = context.get_preview_engine()?;
        let device = engine.device();
        engine.with_error_scope(|| {
            let source = wgpu::ShaderSource::Wgsl([effuse_shaders::SRGB, include_str!("display.wgsl")].concat().into());
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("display"), source });
            Ok(Self {
                context: context.clone(),
                engine: engine.clone(),
                convert_frame: Pipeline::new(device, &module, "convert_frame", DISPLAY_FORMAT),
                convert_values: Pipeline::new(device, &module, "convert_values", DISPLAY_FORMAT),
                summarize_rows: Pipeline::new(device, &module, "summarize_rows", SUMMARY_FORMAT),
                summarize_frame: Pipeline::new(device, &module, "summarize_frame", SUMMARY_FORMAT),
            })
        })
    }

    /// Records the conversion of the 8-bit `frame`.
    pub fn record_frame_conversion(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &OffscreenTarget,
        conversion: FrameConversion,
    ) -> Result<PendingTexture> {
        let parameters = self.create_parameters(conversion, ColorSpace::Stored)?;
        let inputs = PassInputs { frame, parameters: Some(&parameters), summaries: None };
        self.record_conversion(encoder, &self.convert_frame, &inputs, conversion.block_size)
    }

    /// Records the analysis of `frame`, which holds float values in `color_space`.
    pub fn record_summary(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &OffscreenTarget,
        color_space: ColorSpace,
    ) -> Result<PendingSummary> {
        let [_, height] = frame.get_size();
        let inputs = PassInputs { frame, parameters: None, summaries: None };
        let row_summaries = self.record_pass(encoder, &self.summarize_rows, &inputs, [1, height])?;
        let parameters = self.create_parameters(FrameConversion { block_size: 1, channel: None }, color_space)?;
        let inputs = PassInputs { frame, parameters: Some(&parameters), summaries: Some(&row_summaries) };
        let texture = self.record_pass(encoder, &self.summarize_frame, &inputs, SUMMARY_SIZE)?;
        let readback = TextureReadback::record(&self.engine, encoder, &texture, [0, 0], SUMMARY_SIZE)?;
        Ok(PendingSummary { texture, color_space, readback })
    }

    /// Records the visualization of the float `frame` that `summary` describes, reduced by `block_size` on each axis.
    pub fn record_value_conversion(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &OffscreenTarget,
        summary: &PendingSummary,
        block_size: u32,
    ) -> Result<PendingTexture> {
        let parameters = self.create_parameters(FrameConversion { block_size, channel: None }, summary.color_space)?;
        let inputs = PassInputs { frame, parameters: Some(&parameters), summaries: Some(&summary.texture) };
        self.record_conversion(encoder, &self.convert_values, &inputs, block_size)
    }

    /// Creates the uniform buffer of `Parameters`.
    fn create_parameters(&self, conversion: FrameConversion, color_space: ColorSpace) -> Result<wgpu::Buffer> {
        let is_linear = color_space == ColorSpace::Linear;
        let words = [conversion.block_size, conversion.channel.unwrap_or(ALL_CHANNELS), is_linear.into(), 0];
        let descriptor = wgpu::util::BufferInitDescriptor {
            label: Some("display parameters"),
            contents: bytemuck::bytes_of(&words),
            usage: wgpu::BufferUsages::UNIFORM,
        };
        self.engine.with_error_scope(|| Ok(self.engine.device().create_buffer_init(&descriptor)))
    }

    fn record_conversion(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &Pipeline,
        inputs: &PassInputs,
        block_size: u32,
    ) -> Result<PendingTexture> {
        let size = inputs.frame.get_size().map(|dimension| dimension.div_ceil(block_size));
        let texture = self.record_pass(encoder, pipeline, inputs, size)?;
        Ok(match self.context.get_sharing() {
            DeviceSharing::Shared => PendingTexture::OnWindowDevice(texture),
            DeviceSharing::Separate => {
                let readback = TextureReadback::record(&self.engine, encoder, &texture, [0, 0], size)?;
                PendingTexture::OnSeparateDevice { readback, size }
            }
        })
    }

    /// Records a full-screen pass into a new texture of `size`, and returns that texture.
    fn record_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &Pipeline,
        inputs: &PassInputs,
        size: [u32; 2],
    ) -> Result<wgpu::Texture> {
        let device = self.engine.device();
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        self.engine.with_error_scope(|| {
            let output = device.create_texture(&describe_texture(size, pipeline.format, usage));
            let attachment = wgpu::RenderPassColorAttachment {
                view: &output.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            };
            let descriptor =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
            let mut pass = encoder.begin_render_pass(&descriptor);
            pass.set_pipeline(&pipeline.pipeline);
            pass.set_bind_group(0, &inputs.create_bind_group(device, pipeline), &[]);
            pass.draw(0..3, 0..1);
            Ok(output)
        })
    }
}

impl Pipeline {
    fn new(device: &wgpu::Device, module: &wgpu::ShaderModule, entry_point: &str, format: TextureFormat) -> Self {
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("fullscreen_vertex"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, format }
    }
}

impl PassInputs<'_> {
    fn create_bind_group(&self, device: &wgpu::Device, pipeline: &Pipeline) -> wgpu::BindGroup {
        let frame = self.frame.get_texture().create_view(&Default::default());
        let summaries = self.summaries.map(|texture| texture.create_view(&Default::default()));
        let mut entries =
            vec![wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&frame) }];
        if let Some(parameters) = self.parameters {
            entries.push(wgpu::BindGroupEntry { binding: 1, resource: parameters.as_entire_binding() });
        }
        if let Some(summaries) = &summaries {
            entries.push(wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::TextureView(summaries) });
        }
        let layout = pipeline.pipeline.get_bind_group_layout(0);
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries })
    }
}

/// The output of a conversion that has been recorded.
pub enum PendingTexture {
    OnWindowDevice(wgpu::Texture),
    OnSeparateDevice { readback: TextureReadback, size: [u32; 2] },
}

impl PendingTexture {
    /// Returns the texture on the window's device. The recorded commands must have run.
    pub fn finish(self, context: &RenderContext) -> Result<wgpu::Texture> {
        match self {
            Self::OnWindowDevice(texture) => Ok(texture),
            Self::OnSeparateDevice { readback, size } => {
                let window = context.get_window();
                let descriptor = describe_texture(size, DISPLAY_FORMAT, TextureUsages::TEXTURE_BINDING);
                let order = wgpu::util::TextureDataOrder::default();
                Ok(window.device.create_texture_with_data(&window.queue, &descriptor, order, &readback.read_bytes()?))
            }
        }
    }
}

/// The analysis of a float frame that has been recorded.
pub struct PendingSummary {
    texture: wgpu::Texture,
    color_space: ColorSpace,
    readback: TextureReadback,
}

impl PendingSummary {
    /// Returns the frame's value, if all of its pixels are equal. The recorded commands must have run.
    pub fn read_constant(self) -> Result<Option<ConstantColor>> {
        let texels: [[u32; 4]; 3] = bytemuck::pod_read_unaligned(&self.readback.read_bytes()?);
        let [[.., is_constant], value_bits, channels] = texels;
        let [red, green, blue, alpha] = channels.map(|channel| channel as u8);
        let color = Color32::from_rgba_premultiplied(red, green, blue, alpha);
        Ok((is_constant != 0).then_some(ConstantColor { value: value_bits.map(f32::from_bits), color }))
    }
}

fn describe_texture(size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("display"),
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}
