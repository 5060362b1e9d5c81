//! File change notifications for a UI that repaints only on demand.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use effuse::Watcher;

/// Watches paths, and schedules the repaint in which their debounced changes become available.
#[derive(Debug)]
pub struct FileWatcher {
    /// `None` if the system cannot watch files. The editor then works without reloading.
    watcher: Option<Watcher>,
    /// Set by the watcher's thread, and cleared in each frame.
    has_file_event: Arc<AtomicBool>,
    /// The time by which the debounce interval of the latest event has elapsed.
    debounce_deadline: Instant,
}

impl FileWatcher {
    pub fn new(ctx: &egui::Context) -> Self {
        let has_file_event = Arc::new(AtomicBool::new(false));
        let shared_flag = has_file_event.clone();
        let ctx = ctx.clone();
        let watcher = Watcher::new(move || {
            shared_flag.store(true, Ordering::Relaxed);
            ctx.request_repaint();
        });
        Self { watcher: watcher.ok(), has_file_event, debounce_deadline: Instant::now() }
    }

    /// Replaces the set of watched paths.
    pub fn set_paths(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        if let Some(watcher) = &mut self.watcher {
            watcher.watch(paths);
        }
    }

    /// Returns the paths that have changed since the previous call. Must be called in every frame.
    pub fn poll_changes(&mut self, ctx: &egui::Context) -> Vec<PathBuf> {
        if self.has_file_event.swap(false, Ordering::Relaxed) {
            self.debounce_deadline = Instant::now() + 2 * Watcher::DEBOUNCE_INTERVAL;
        }
        // egui discards a delayed repaint request unless every frame before the deadline repeats it.
        if let Some(delay) = self.debounce_deadline.checked_duration_since(Instant::now()) {
            ctx.request_repaint_after(delay);
        }
        self.watcher.as_mut().map(Watcher::changes).unwrap_or_default()
    }
}
