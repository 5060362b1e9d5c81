//! Background threads.

use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

/// Runs `body` on a new thread. `name` identifies the thread in panic messages and debuggers.
pub fn spawn_thread<T: Send + 'static>(name: &str, body: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    let builder = std::thread::Builder::new().name(name.to_owned());
    builder.spawn(body).expect("the operating system should be able to create a thread")
}

/// A computation on a detached thread, whose result the UI thread polls. Clones share the result.
#[derive(Clone, Debug)]
pub struct BackgroundTask<T> {
    result: Arc<OnceLock<T>>,
}

impl<T: Send + Sync + 'static> BackgroundTask<T> {
    /// Starts `compute`, and requests a repaint of `ctx` when it finishes.
    pub fn spawn(ctx: &egui::Context, name: &str, compute: impl FnOnce() -> T + Send + 'static) -> Self {
        let result = Arc::new(OnceLock::new());
        let shared_result = result.clone();
        let ctx = ctx.clone();
        spawn_thread(name, move || {
            shared_result.get_or_init(compute);
            ctx.request_repaint();
        });
        Self { result }
    }

    /// Returns the result, or `None` while the task is running. Never blocks.
    pub fn get_result(&self) -> Option<&T> {
        self.result.get()
    }
}
