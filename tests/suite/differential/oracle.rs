//! Runs a node file's WGSL directly on wgpu, with none of Effuse's compiler or runtime.

use effuse::image::Rgba32FImage;
use effuse::wgpu;
use effuse::wgpu::util::DeviceExt;

use crate::support::get_engine;
use crate::support::textures::{create_texture, read_bytes, submit_commands};

/// The frame's width and height.
pub const DIMENSION: u32 = 16;

const ENTRY_POINTS: &str = "
struct OracleInputs { count: i32, one: f32, height: f32, padding: f32 }
@group(0) @binding(0) var<uniform> oracle_inputs: OracleInputs;

@vertex
fn oracle_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn oracle_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return main(vec2f(position.x, oracle_inputs.height - position.y), oracle_inputs.count, oracle_inputs.one);
}
";

/// Returns `main(pixel, count, 1.0)` for each pixel center, counted from the bottom left.
pub fn render_directly(source: &str, count: i32) -> Rgba32FImage {
    let device = get_engine().device();
    let pipeline = create_pipeline(device, source);
    let inputs = [count.to_ne_bytes(), 1.0_f32.to_ne_bytes(), (DIMENSION as f32).to_ne_bytes(), [0; 4]];
    let uniforms = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: inputs.as_flattened(),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
    });
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let texture = create_texture([DIMENSION; 2], wgpu::TextureFormat::Rgba32Float, usage);
    let view = texture.create_view(&Default::default());
    let attachment = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    submit_commands(|encoder| {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.draw(0..3, 0..1);
    });
    let channels = read_bytes(&texture).as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect();
    Rgba32FImage::from_raw(DIMENSION, DIMENSION, channels).unwrap()
}

fn create_pipeline(device: &wgpu::Device, source: &str) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(format!("{source}{ENTRY_POINTS}").into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("oracle_vertex"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("oracle_fragment"),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::TextureFormat::Rgba32Float.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
