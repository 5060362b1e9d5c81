//! Measures whether a device runs full-screen passes faster as fragment shaders or as compute shaders.

use std::ops::Range;
use std::time::{Duration, Instant};

use effuse_compiler::compilation::Compilation;
use effuse_compiler::error::Result;
use effuse_compiler::graph::{Graph, Node};
use effuse_compiler::inspect_graph;
use effuse_compiler::library::Catalog;
use effuse_compiler::options::Options;
use effuse_plan::{FrameInputs, Stage, TexelFormat};

use super::descriptors::to_texture_format;
use super::engine::Engine;
use super::executor::Executor;
use super::target::Target;

/// The speedup that selects compute shaders. They need an extra copy to reach most targets, which is not measured.
const MIN_COMPUTE_SPEEDUP: u32 = 2;

const FRAME_SIZE: [u32; 2] = [2048, 2048];
const SINE_COUNT: usize = 40;
const WARM_UP_FRAMES: Range<u32> = 0..3;
const MEASURED_FRAMES: Range<u32> = 3..7;

impl Engine {
    /// Selects the stage in which full-screen passes run, and returns it.
    ///
    /// On a discrete GPU the first call measures both stages, and blocks for some milliseconds. Creating an effect
    /// calls it, so rendering never waits. After [`Engine::with_stage`] it only returns that stage.
    pub fn tune_stage(&self) -> Stage {
        *self.stage.get_or_init(|| find_fastest_stage(self))
    }
}

/// Desktop and mobile GPUs run both stages equally fast. Data-center GPUs give fragment shaders only a few cores.
fn find_fastest_stage(engine: &Engine) -> Stage {
    let can_compute = engine.device.limits().max_storage_textures_per_shader_stage > 0;
    if engine.get_adapter_info().device_type != wgpu::DeviceType::DiscreteGpu || !can_compute {
        return Stage::Fragment;
    }
    match [Stage::Fragment, Stage::Compute].map(|stage| measure_stage(engine, stage)) {
        [Ok(fragment), Ok(compute)] if compute * MIN_COMPUTE_SPEEDUP < fragment => Stage::Compute,
        _ => Stage::Fragment,
    }
}

/// Returns the time that `stage` takes for some frames of a pass that is bound by arithmetic.
fn measure_stage(engine: &Engine, stage: Stage) -> Result<Duration> {
    let engine = engine.with_stage(stage);
    let compilation = compile_workload(&engine)?;
    let mut executor = Executor::new(&engine, &compilation)?;
    let format = TexelFormat::Rgba8Unorm;
    let view = engine
        .with_error_scope(|| Ok(engine.create_render_texture(FRAME_SIZE, format, wgpu::TextureUsages::empty())))?;
    let target = Target::from_view(&view, to_texture_format(format));

    let mut measure_frames = |frames: Range<u32>| -> Result<Duration> {
        let start_time = Instant::now();
        for frame in frames {
            let parameters = &compilation.get_plan().parameters.values;
            let inputs =
                FrameInputs { time: frame.into(), parameters, ..FrameInputs::new(executor.describe_output(&target)) };
            let mut encoder = engine.create_command_encoder();
            executor.plan_frame(&inputs, &target)?;
            executor.record_frame(&mut encoder, &target)?;
            engine.queue.submit([encoder.finish()]);
        }
        engine.wait_for_submission(None)?;
        Ok(start_time.elapsed())
    };
    measure_frames(WARM_UP_FRAMES)?;
    measure_frames(MEASURED_FRAMES)
}

/// Compiles nested sines of the position and the time, which the optimizer cannot hoist.
fn compile_workload(engine: &Engine) -> Result<Compilation> {
    let code = format!("{}p.x * p.y + t{}", "sin(3.0 * ".repeat(SINE_COUNT), ")".repeat(SINE_COUNT));
    let mut graph = Graph { output: Some("@work".into()), ..Graph::default() };
    graph.add("uv", Node::new("uv")).add("time", Node::new("time"));
    graph.add("work", Node::new("expression").with("code", code).with("p", "@uv").with("t", "@time"));
    let options = Options::from_catalog(Catalog::builtin()).with_device(engine.get_device_profile());
    inspect_graph(&graph, &options).compilation
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only a discrete GPU reaches this otherwise, where an error would silently select fragment shaders.
    #[test]
    fn workload_runs_in_both_stages() {
        let engine = Engine::headless().unwrap();
        for stage in [Stage::Fragment, Stage::Compute] {
            measure_stage(&engine, stage).unwrap();
        }
    }
}
