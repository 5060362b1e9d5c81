//! The devices and threads that the editor renders with.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use effuse::plan::Stage;
use effuse::{Engine, wgpu};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration, WgpuSetup};

use super::queue::WindowQueue;
use crate::platform::threads::spawn_thread;
use crate::render::error::RenderResult;

/// Which device renders the preview and the thumbnails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceSharing {
    /// The window's device. Images never leave it.
    Shared,
    /// A second device. Each image is scaled to its size on screen there, and then copied to the window's device.
    Separate,
}

impl DeviceSharing {
    /// Returns [`DeviceSharing::Shared`], unless compiling a shader on `adapter` would stall the window.
    ///
    /// A software adapter generates machine code on its queue, at a pipeline's first draw. wgpu's OpenGL back end locks
    /// its only context while it links a program.
    pub fn select_for_adapter(adapter: &wgpu::AdapterInfo) -> Self {
        if adapter.device_type == wgpu::DeviceType::Cpu || adapter.backend == wgpu::Backend::Gl {
            Self::Separate
        } else {
            Self::Shared
        }
    }
}

/// Returns eframe's configuration for a device with the features and limits of [`Engine::headless`], so that the
/// preview runs the same plan as `effuse render`.
pub fn create_wgpu_configuration() -> WgpuConfiguration {
    let mut configuration = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut configuration.wgpu_setup {
        setup.device_descriptor = Arc::new(Engine::describe_device);
    }
    configuration
}

/// The window's device and egui renderer, and the engines and threads that render for it. Clones share them.
#[derive(Clone)]
pub struct RenderContext(Arc<SharedState>);

struct SharedState {
    egui_context: egui::Context,
    window: RenderState,
    window_queue: Arc<WindowQueue>,
    sharing: DeviceSharing,
    /// The engines are created on first use, which is on a worker thread.
    window_engine: Mutex<Option<Engine>>,
    background_engine: Mutex<Option<Engine>>,
    worker_threads: Mutex<Vec<JoinHandle<()>>>,
    /// The textures that were dropped during the current frame of the UI, which may still paint them.
    released_textures: Mutex<Vec<egui::TextureId>>,
}

impl RenderContext {
    /// Creates the context for the window that `egui_context` lays out and `window` paints.
    pub fn new(egui_context: &egui::Context, window: &RenderState, sharing: DeviceSharing) -> Self {
        Self(Arc::new(SharedState {
            egui_context: egui_context.clone(),
            window: window.clone(),
            window_queue: Arc::new(WindowQueue::new(egui_context, &window.device, &window.queue)),
            sharing,
            window_engine: Mutex::default(),
            background_engine: Mutex::default(),
            worker_threads: Mutex::default(),
            released_textures: Mutex::default(),
        }))
    }

    pub(crate) fn get_egui_context(&self) -> &egui::Context {
        &self.0.egui_context
    }

    pub(super) fn get_window(&self) -> &RenderState {
        &self.0.window
    }

    pub(super) fn get_sharing(&self) -> DeviceSharing {
        self.0.sharing
    }

    /// Returns the engine of the preview and the thumbnails. Its commands must go through [`RenderContext::execute`].
    pub(crate) fn get_preview_engine(&self) -> effuse::Result<Engine> {
        if self.0.sharing == DeviceSharing::Separate {
            return self.get_background_engine();
        }
        get_or_create_engine(&self.0.window_engine, || {
            let window_queue = self.0.window_queue.clone();
            // Only fragment passes can be split into strips.
            let engine = Engine::new(&self.0.window.device, &self.0.window.queue).with_stage(Stage::Fragment);
            Ok(engine.with_upload_handler(move |commands| window_queue.enqueue(commands)))
        })
    }

    /// Returns an engine on a device other than the window's, which may be kept busy for any length of time.
    pub(crate) fn get_background_engine(&self) -> effuse::Result<Engine> {
        get_or_create_engine(&self.0.background_engine, || match self.0.sharing {
            // The same adapter gives the same device profile, so the preview's plans run here too.
            DeviceSharing::Shared => Engine::from_adapter(&self.0.window.adapter),
            // OpenGL devices of one adapter would share their context.
            DeviceSharing::Separate => Engine::headless(),
        })
    }

    /// Runs `commands` on `engine`, the preview engine, and blocks until they are done. Returns how long they took.
    pub(super) fn execute(&self, engine: &Engine, commands: wgpu::CommandBuffer) -> RenderResult<Duration> {
        match self.0.sharing {
            DeviceSharing::Shared => self.0.window_queue.execute(commands),
            DeviceSharing::Separate => {
                let start_time = Instant::now();
                engine.submit_and_wait(commands)?;
                Ok(start_time.elapsed())
            }
        }
    }

    /// Submits the commands that the workers have encoded, and frees released textures. Each frame of the UI starts
    /// with it.
    pub(crate) fn begin_frame(&self) {
        self.0.window_queue.submit_pending();
        for id in lock(&self.0.released_textures).drain(..) {
            self.0.window.renderer.write().free_texture(&id);
        }
    }

    /// Unregisters the texture `id` once the current frame of the UI has been painted.
    pub(super) fn release_texture(&self, id: egui::TextureId) {
        lock(&self.0.released_textures).push(id);
    }

    /// Spawns a thread that [`RenderContext::shut_down`] waits for.
    pub(crate) fn spawn_worker_thread(&self, name: &str, body: impl FnOnce() + Send + 'static) {
        let mut threads = lock(&self.0.worker_threads);
        threads.retain(|thread| !thread.is_finished());
        threads.push(spawn_thread(name, body));
    }

    /// Cancels the workers' submissions and joins their threads. Every `Worker` must have been dropped.
    ///
    /// Drivers crash if the process exits while a thread is inside them.
    pub(crate) fn shut_down(&self) {
        self.0.window_queue.close();
        let threads = std::mem::take(&mut *lock(&self.0.worker_threads));
        for thread in threads {
            // The panic hook has already reported a panic.
            thread.join().ok();
        }
    }
}

impl fmt::Debug for RenderContext {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("RenderContext").field("sharing", &self.0.sharing).finish_non_exhaustive()
    }
}

fn get_or_create_engine(
    cache: &Mutex<Option<Engine>>,
    create_engine: impl FnOnce() -> effuse::Result<Engine>,
) -> effuse::Result<Engine> {
    match &mut *lock(cache) {
        Some(engine) => Ok(engine.clone()),
        empty => Ok(empty.insert(create_engine()?).clone()),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
