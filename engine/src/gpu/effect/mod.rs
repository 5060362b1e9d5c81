//! A compiled graph on a device: its parameters, its images, and the recording of its frames.

mod live;
mod recorder;

use std::fmt;

use effuse_compiler::assets::Asset;
use effuse_compiler::compilation::Compilation;
use effuse_compiler::edit::{check_param_value, get_param_port};
use effuse_compiler::error::{Error, Result};
use effuse_compiler::graph::{Graph, Type};
use effuse_compiler::inspect_graph;
use effuse_compiler::options::Options;
use effuse_compiler::slots::SlotName;
use effuse_plan::{FrameInputs, Plan};
use image::DynamicImage;
pub use live::LiveEditing;
pub use recorder::FrameRecorder;
use serde_json::Value;

use super::engine::Engine;
use super::executor::Executor;
use super::frame_time::{DEFAULT_FRAME_RATE, FrameTime};
use super::images::{HostImage, ImageBindings};
use super::target::Target;

/// The `pointer` node's value until the host sets it: the center of the frame, not pressed.
const DEFAULT_POINTER: [f64; 3] = [0.5, 0.5, 0.0];

/// A compiled graph on a device, with its parameter values, images and feedback.
pub struct Effect {
    pub(super) engine: Engine,
    pub(super) executor: Executor,
    compilation: Compilation,
    graph: Graph,
    /// The options of `compilation`, with every value that has been set since.
    options: Options,
    images: ImageBindings,
    /// The position of the pointer, and 1 if it is pressed.
    pointer: [f64; 3],
    /// The last frame since the last reset.
    last_frame: Option<FrameTime>,
}

impl Effect {
    /// Compiles `graph` for the device of `engine`, with the default options.
    pub fn new(engine: &Engine, graph: &Graph) -> Result<Self> {
        Self::with_options(engine, graph, Options::default())
    }

    /// Compiles `graph` for the device of `engine`, with `options`.
    pub fn with_options(engine: &Engine, graph: &Graph, options: Options) -> Result<Self> {
        let options = options.with_device(engine.get_device_profile());
        for (name, value) in &options.values {
            check_param_value(graph, name, value)?;
        }
        let compilation = inspect_graph(graph, &options).compilation?;
        Self::from_compilation(engine, graph, options, compilation)
    }

    /// Creates an effect from the `compilation` that [`inspect_graph`] returned for `graph` and `options`, without
    /// compiling again. The device in `options` must be [`Engine::get_device_profile`].
    ///
    /// The shaders of a plan from [`Compilation::replace_plan`] get wgpu's run-time checks, which make them slower.
    pub fn from_compilation(
        engine: &Engine,
        graph: &Graph,
        options: Options,
        compilation: Compilation,
    ) -> Result<Self> {
        if options.advanced.device != engine.get_device_profile() {
            let message = "the device profile in `options` is not the engine's; compile with `Options::with_device`";
            return Err(Error::Argument(message.into()));
        }
        engine.tune_stage();
        Ok(Self {
            engine: engine.clone(),
            executor: Executor::new(engine, &compilation)?,
            images: ImageBindings::new(engine, &compilation),
            compilation,
            graph: graph.clone(),
            options,
            pointer: DEFAULT_POINTER,
            last_frame: None,
        })
    }

    /// Returns the plan that it runs.
    pub fn plan(&self) -> &Plan {
        self.compilation.get_plan()
    }

    /// Returns the graph that it was compiled from.
    pub fn get_graph(&self) -> &Graph {
        &self.graph
    }

    /// Returns the engine that it runs on.
    pub fn get_engine(&self) -> &Engine {
        &self.engine
    }

    /// Returns whether consecutive frames can differ although no parameter is set.
    pub fn is_animated(&self) -> bool {
        self.plan().is_animated || self.images.is_animated()
    }

    /// Sets a parameter to a value that a graph file could hold: `0.5`, `[1.0, 2.0]`, `"#ff8800"`, a choice, or the
    /// path of an image, relative to the graph. After an error the effect is unchanged.
    ///
    /// # When it compiles again
    ///
    /// Usually a value only changes a uniform, and a path only loads a texture. The graph is compiled again if the new
    /// value needs different code, which is the case for:
    ///
    /// - a parameter in [`Options::fixed`];
    /// - a choice, a model, or a value of another shape, such as a gradient with another number of stops;
    /// - a number that reaches a compile-time constant, such as an octave count.
    ///
    /// That takes about as long as [`Effect::new`], the next frame creates its pipelines again, and **feedback restarts
    /// from zeros**. Bound images and the other parameters are kept.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        check_param_value(&self.graph, name, &value)?;
        let is_image = self.plan().images.iter().any(|image| image.parameter.as_deref() == Some(name));
        if is_image && let Some(path) = value.as_str() {
            let origin = &self.graph.origin;
            let file = Asset { path: origin.resolve_path(path), origin: origin.clone() };
            self.images.bind_file(&mut self.compilation, name, &file)?;
        } else {
            let is_updated = self.compilation.set_slots([(&SlotName::Param(name.into()), Some(&value))]);
            if !is_updated && self.options.values.get(name) != Some(&value) {
                self.recompile_with_value(name, &value)?;
            }
        }
        self.options.values.insert(name.into(), value);
        Ok(())
    }

    /// Binds a `texture` of the host to an image parameter. It is read again in every frame.
    ///
    /// It needs `TEXTURE_BINDING`, straight alpha, and its first row at the top. The mip levels that it lacks are built.
    /// A float format holds linear light, and the other formats hold sRGB-encoded values.
    pub fn set_texture(&mut self, name: &str, texture: &wgpu::Texture) -> Result<()> {
        if self.images.is_texture_bound(name, texture) {
            return Ok(());
        }
        self.bind_image(name, HostImage::Texture(texture.clone()))
    }

    /// Binds a still `image` to an image parameter. Float samples are linear light, and integers are sRGB-encoded.
    pub fn set_image(&mut self, name: &str, image: impl Into<DynamicImage>) -> Result<()> {
        self.bind_image(name, HostImage::Still(image.into()))
    }

    /// Sets the outputs of the `pointer` node. `uv` runs from 0 to 1, from the bottom left.
    pub fn set_pointer(&mut self, uv: [f32; 2], is_pressed: bool) {
        self.pointer = [uv[0].into(), uv[1].into(), is_pressed.into()];
    }

    /// Restarts feedback from zeros, and the frame index from 0.
    pub fn reset(&mut self) {
        self.executor.reset_feedback();
        self.last_frame = None;
    }

    /// Replaces the graph, and reads its files again. Feedback restarts, and the values and images that are compatible
    /// with the new parameters stay set. After an error the effect is unchanged.
    pub fn reload(&mut self, graph: &Graph) -> Result<()> {
        let mut options = self.options.clone();
        options.values.retain(|name, value| check_param_value(graph, name, value).is_ok());
        let mut effect = Self::with_options(&self.engine, graph, options)?;
        effect.copy_host_inputs(self)?;
        effect.images.load_missing(&effect.compilation)?;
        *self = effect;
        Ok(())
    }

    /// Creates the pipelines and textures for `target` ahead of time. Otherwise the first frame of each size does.
    pub fn prepare(&mut self, target: &Target) -> Result<()> {
        if is_empty(target) {
            return Ok(());
        }
        let frame_time = self.last_frame.unwrap_or(FrameTime::from_index(0, DEFAULT_FRAME_RATE));
        self.run_planner(target, frame_time, Executor::prepare)
    }

    /// Records the frame at `time`, in seconds. It does not wait for the GPU, and it skips a `target` with no pixels.
    ///
    /// If a loop in a node file exceeds its iteration limit, a later call returns [`Error::Limit`], once the GPU has
    /// finished that frame.
    pub fn render(&mut self, encoder: &mut wgpu::CommandEncoder, target: &Target, time: f64) -> Result<()> {
        let frame_time = match self.last_frame {
            Some(last) => FrameTime { time, delta_time: (time - last.time).max(0.0), index: last.index + 1 },
            None => FrameTime { time, ..FrameTime::from_index(0, DEFAULT_FRAME_RATE) },
        };
        self.render_frame(encoder, target, frame_time)
    }

    /// Like [`Effect::render`], for a host that counts frames itself.
    pub fn render_frame(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
        frame_time: FrameTime,
    ) -> Result<()> {
        if is_empty(target) {
            return Ok(());
        }
        self.plan_frame(encoder, target, frame_time)?;
        self.executor.record_frame(encoder, target)
    }

    /// Records a frame with an encoder of its own, and submits it.
    pub(super) fn submit_frame(&mut self, target: &Target, frame_time: FrameTime) -> Result<wgpu::SubmissionIndex> {
        let mut encoder = self.engine.create_command_encoder();
        self.render_frame(&mut encoder, target, frame_time)?;
        Ok(self.engine.queue.submit([encoder.finish()]))
    }

    /// Plans a frame, and records the updates of its images.
    fn plan_frame(&mut self, encoder: &mut wgpu::CommandEncoder, target: &Target, frame_time: FrameTime) -> Result<()> {
        self.run_planner(target, frame_time, Executor::plan_frame)?;
        self.images.record_updates(encoder, |image| self.executor.needs_mips(image));
        self.last_frame = Some(frame_time);
        Ok(())
    }

    /// Collects the inputs of a frame, and passes them to `plan`.
    fn run_planner(
        &mut self,
        target: &Target,
        frame_time: FrameTime,
        plan: impl FnOnce(&mut Executor, &FrameInputs, &Target) -> Result<()>,
    ) -> Result<()> {
        self.engine.check_device_error()?;
        target.validate()?;
        self.images.load_missing(&self.compilation)?;
        self.executor.bind_images(self.images.iter_views());
        let inputs = FrameInputs {
            time: frame_time.time,
            delta_time: frame_time.delta_time,
            frame_index: frame_time.index,
            pointer: self.pointer,
            parameters: &self.compilation.get_plan().parameters.values,
            images: self.images.advance_to_time(frame_time.time)?,
            output: self.executor.describe_output(target),
        };
        plan(&mut self.executor, &inputs, target)
    }

    fn recompile_with_value(&mut self, name: &str, value: &Value) -> Result<()> {
        let mut options = self.options.clone();
        options.values.insert(name.into(), value.clone());
        let compilation = inspect_graph(&self.graph, &options).compilation?;
        self.executor = Executor::new(&self.engine, &compilation)?;
        self.images.assign_keys(&compilation);
        self.compilation = compilation;
        Ok(())
    }

    fn bind_image(&mut self, name: &str, image: HostImage) -> Result<()> {
        if get_param_port(&self.graph, name)?.ty != Type::Image {
            return Err(Error::Argument(format!("the parameter `{name}` is not an image; use `set`")));
        }
        self.images.bind_host_image(&self.compilation, name, image)
    }

    /// Takes the pointer of `source`, and those of its bound images that this graph has a parameter for.
    fn copy_host_inputs(&mut self, source: &Self) -> Result<()> {
        self.pointer = source.pointer;
        for (name, image) in source.images.get_host_images() {
            if self.graph.params.get(name).is_some_and(|param| param.ty == Some(Type::Image)) {
                self.bind_image(name, image.clone())?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Effect")
            .field("path", &self.graph.origin.path)
            .field("pass_count", &self.plan().passes.len())
            .field("values", &self.options.values)
            .field("last_frame", &self.last_frame)
            .finish_non_exhaustive()
    }
}

fn is_empty(target: &Target) -> bool {
    target.get_size().contains(&0)
}
