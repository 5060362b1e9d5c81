//! A winit program that draws a scene of its own, and shows it through an effect that reloads when its file changes.
//!
//! `cargo run --release --example window [GRAPH]`. The graph needs an image parameter named `image`.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use effuse::{Effect, Engine, Target, Watcher, wgpu};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SCENE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// Seven triangles in a ring. The instance index carries the time in milliseconds, so that the example needs no buffer.
const SCENE_WGSL: &str = "
struct VertexOutput { @builtin(position) position: vec4f, @location(0) color: vec3f }

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, @builtin(instance_index) milliseconds: u32) -> VertexOutput {
    let ring_angle = f32(index / 3u) * 0.8976 + f32(milliseconds) * 0.0003;
    let corner_angle = f32(index % 3u) * 2.0944 - ring_angle;
    let position = 0.6 * vec2f(cos(ring_angle), sin(ring_angle)) + 0.3 * vec2f(cos(corner_angle), sin(corner_angle));
    return VertexOutput(vec4f(position, 0.0, 1.0), 0.5 + 0.5 * cos(f32(index) + vec3f(0.0, 2.0, 4.0)));
}

@fragment
fn fragment_main(fragment: VertexOutput) -> @location(0) vec4f {
    return vec4f(fragment.color, 1.0);
}
";
const SCENE_VERTEX_COUNT: u32 = 21;

struct Host {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    pipeline: wgpu::RenderPipeline,
    scene: wgpu::Texture,
    engine: Engine,
    effect: Effect,
    path: PathBuf,
    watcher: Watcher,
    start_time: Instant,
}

impl Host {
    fn open_window(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("Effuse"))?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(window.clone())?;
        let adapter_options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&adapter_options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let (width, height) = window.inner_size().into();
        let config = surface.get_default_config(&adapter, width, height).ok_or("the adapter cannot present")?;
        surface.configure(&device, &config);

        let path = PathBuf::from(std::env::args_os().nth(1).unwrap_or("lens_rain".into()));
        let engine = Engine::new(&device, &queue);
        let effect = Effect::new(&engine, &effuse::open(&path)?)?;
        let mut watcher = Watcher::new(|| {})?;
        watcher.watch(effect.plan().files.iter().chain([&path]).cloned());

        let pipeline = create_scene_pipeline(&device);
        let scene = create_scene_texture(&device, &config);
        Ok(Self { window, surface, config, pipeline, scene, engine, effect, path, watcher, start_time: Instant::now() })
    }

    fn resize_surface(&mut self, (width, height): (u32, u32)) {
        self.config.width = width.max(1);
        self.config.height = height.max(1);
        self.surface.configure(self.engine.device(), &self.config);
        self.scene = create_scene_texture(self.engine.device(), &self.config);
    }

    /// Reloads the graph. If it has errors, the previous effect keeps playing.
    fn reload_graph(&mut self) {
        match effuse::open(&self.path).and_then(|graph| self.effect.reload(&graph)) {
            Ok(()) => self.watcher.watch(self.effect.plan().files.iter().chain([&self.path]).cloned()),
            Err(error) => eprintln!("{error}"),
        }
    }

    fn draw_frame(&mut self) -> Result<()> {
        self.window.request_redraw();
        if !self.watcher.changes().is_empty() {
            self.reload_graph();
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            self.resize_surface(self.window.inner_size().into());
            return Ok(());
        };
        let mut encoder = self.engine.device().create_command_encoder(&Default::default());
        self.draw_scene(&mut encoder);

        self.effect.set_texture("image", &self.scene)?;
        self.effect.render(&mut encoder, &Target::new(&frame.texture), self.start_time.elapsed().as_secs_f64())?;

        self.engine.queue().submit([encoder.finish()]);
        self.engine.queue().present(frame);
        Ok(())
    }

    fn draw_scene(&self, encoder: &mut wgpu::CommandEncoder) {
        let background = wgpu::Color { r: 0.01, g: 0.02, b: 0.06, a: 1.0 };
        let attachment = wgpu::RenderPassColorAttachment {
            view: &self.scene.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(background), store: wgpu::StoreOp::Store },
        };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let milliseconds = self.start_time.elapsed().as_millis() as u32;
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..SCENE_VERTEX_COUNT, milliseconds..milliseconds + 1);
    }
}

fn create_scene_texture(device: &wgpu::Device, config: &wgpu::SurfaceConfiguration) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("scene"),
        size: wgpu::Extent3d { width: config.width, height: config.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: SCENE_FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

fn create_scene_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(SCENE_WGSL.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("scene"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(SCENE_FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// The host once its window is open, or the error that stopped it.
struct App(Result<Option<Host>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Host::open_window(event_loop).map(Some);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Ok(Some(host)) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(size) => host.resize_surface(size.into()),
            WindowEvent::RedrawRequested => {
                if let Err(error) = host.draw_frame() {
                    self.0 = Err(error);
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.0.is_err() {
            event_loop.exit();
        }
    }
}

fn run_app() -> Result<()> {
    let mut app = App(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0?;
    Ok(())
}

fn main() -> ExitCode {
    if let Err(error) = run_app() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
