//! Times `benches/chain.json` and the same chain in filtrate and ffmpeg, at 1080p.
//!
//! Both libraries read a texture of the host's, which counts as new in every frame, and write another.

use std::process::Command;
use std::time::{Duration, Instant};

use effuse::{Effect, Engine, Graph, Target};
use filtrate::filters::{
    Brightness, Contrast, Exposure, Gamma, GaussianBlur, HueRotation, Saturation, Sepia, TemperatureTint, Vignette,
};
use filtrate::runtime::{FilterAdapter, SpatialExecution};
use filtrate::{Effect as _, EffectContext, EffectFrameTiming, EffectInput, EffectOutput, FilterExt};

const WIDTH: u32 = 1920;
const HEIGHT: u32 = 1080;

/// Creates a noisy input texture and an output texture, with either version of wgpu.
macro_rules! create_textures {
    ($wgpu:ident, $device:expr, $queue:expr) => {{
        use $wgpu::TextureUsages as Usage;
        use $wgpu::util::DeviceExt;
        let descriptor = $wgpu::TextureDescriptor {
            label: None,
            size: $wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: $wgpu::TextureDimension::D2,
            format: $wgpu::TextureFormat::Rgba8Unorm,
            usage: Usage::TEXTURE_BINDING | Usage::RENDER_ATTACHMENT | Usage::STORAGE_BINDING,
            view_formats: &[],
        };
        let pixels =
            (0..WIDTH * HEIGHT).flat_map(|index| (index.wrapping_mul(2_654_435_761) | 255 << 24).to_le_bytes());
        let pixels: Vec<u8> = pixels.collect();
        [(); 2].map(|()| $device.create_texture_with_data($queue, &descriptor, Default::default(), &pixels))
    }};
}

/// Returns the median milliseconds per frame of five runs. The argument of `draw` is whether to wait for the frame.
fn measure_frame_time(is_software: bool, mut draw: impl FnMut(bool)) -> f64 {
    let frame_count = if is_software { 3 } else { 200 };
    draw(true);
    let mut runs = [(); 5].map(|()| {
        let started = Instant::now();
        for frame in 1..=frame_count {
            draw(is_software || frame == frame_count);
        }
        started.elapsed() / frame_count
    });
    runs.sort();
    runs[2].as_secs_f64() * 1e3
}

fn time_effuse(engine: &Engine) -> effuse::Result<f64> {
    use effuse::wgpu;
    let device = engine.device();
    let queue = engine.queue();
    let [input, output] = create_textures!(wgpu, device, queue);
    let mut effect = Effect::new(engine, &Graph::parse(include_str!("../chain.json"))?)?;
    effect.set_texture("image", &input)?;
    let target = Target::new(&output);
    Ok(measure_frame_time(engine.get_device_profile().is_software, |waits| {
        let mut encoder = device.create_command_encoder(&Default::default());
        effect.render(&mut encoder, &target, 0.0).unwrap();
        queue.submit([encoder.finish()]);
        if waits {
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        }
    }))
}

fn time_filtrate(adapter: &their_wgpu::Adapter, execution: SpatialExecution) -> f64 {
    let required_features = shaderloom::required_features(adapter.features());
    let descriptor = their_wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = &pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let [input, output] = &create_textures!(their_wgpu, device, queue);
    let grading = Exposure(0.3_f32).then(Brightness(0.05_f32)).then(Contrast(1.1_f32)).then(Saturation(1.2_f32));
    let grading = grading.then(HueRotation(15.0_f32)).then(TemperatureTint(0.2_f32, 0.0_f32)).then(Sepia(0.3_f32));
    let chain = grading.then(Gamma(1.1_f32)).then(GaussianBlur(8.0_f32)).then(Vignette(0.5_f32, 0.5_f32));
    let mut filter = FilterAdapter::new(chain).spatial_execution(execution);
    let format = input.format();
    let shader_cache = &Default::default();
    let [width, height] = [WIDTH, HEIGHT];
    let context = EffectContext { device, queue, shader_cache, input_format: format, output_format: format };
    pollster::block_on(filter.setup(&context)).unwrap();
    let create_view = |texture: &their_wgpu::Texture| texture.create_view(&Default::default());
    let timing = EffectFrameTiming::new(Duration::ZERO, Duration::ZERO, 0);
    let input = EffectInput { device, queue, texture: input, view: create_view(input), format, width, height, timing };
    let output = EffectOutput { device, queue, texture: output, view: create_view(output), format, width, height };
    measure_frame_time(adapter.get_info().device_type == their_wgpu::DeviceType::Cpu, |waits| {
        filter.render(&input, &output).unwrap();
        if waits {
            device.poll(their_wgpu::PollType::wait_indefinitely()).unwrap();
        }
    })
}

/// Returns the time on the CPU, less the time to generate the frames. `None` if ffmpeg is not installed.
fn time_ffmpeg() -> Option<f64> {
    const FRAME_COUNT: u32 = 30;
    let run = |filters: &str| {
        let source = format!("testsrc2=size={WIDTH}x{HEIGHT},format=rgba{filters}");
        let arguments = format!("-v error -f lavfi -i {source} -frames:v {FRAME_COUNT} -f null -");
        let started = Instant::now();
        assert!(Command::new("ffmpeg").args(arguments.split(' ')).status().ok()?.success());
        Some(started.elapsed().as_secs_f64() * 1e3 / f64::from(FRAME_COUNT))
    };
    let chain = ",exposure=0.3,eq=brightness=0.05,eq=contrast=1.1,hue=s=1.2,hue=h=15,colortemperature=5500,\
                 colorchannelmixer=.82:.23:.06:0:.1:.91:.05:0:.08:.16:.74,eq=gamma=1.1,\
                 gblur=sigma=8,vignette,format=rgba";
    Some(run(chain)? - run("")?)
}

fn main() -> effuse::Result<()> {
    let engine = Engine::headless()?;
    let instance = their_wgpu::Instance::new(their_wgpu::InstanceDescriptor::new_without_display_handle());
    let adapters = pollster::block_on(instance.enumerate_adapters(their_wgpu::Backends::PRIMARY));
    let adapter_name = &engine.get_adapter_info().name;
    let adapter = adapters.iter().find(|adapter| adapter.get_info().name == *adapter_name).expect("the same adapter");
    let effuse_ms = time_effuse(&engine)?;
    println!("{adapter_name}, ms a frame\neffuse              {effuse_ms:8.3}");
    let report = |name: &str, peer_ms: f64| println!("{name:19} {peer_ms:8.3}  {:.2}x", peer_ms / effuse_ms);
    report("filtrate, compute", time_filtrate(adapter, SpatialExecution::Auto));
    report("filtrate, fragment", time_filtrate(adapter, SpatialExecution::ForceFragment));
    match time_ffmpeg() {
        Some(ffmpeg_ms) => report("ffmpeg, on the CPU", ffmpeg_ms),
        None => println!("ffmpeg is not installed"),
    }
    Ok(())
}
