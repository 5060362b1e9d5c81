//! Passes the workers' command buffers to the UI thread, which submits them to the window's queue.
//!
//! Two properties of wgpu 30 require this:
//!
//! - `Surface::configure` raises a validation error if another thread submits while it runs, and eframe calls it
//!   whenever the window is resized.
//! - A blocking `Device::poll` holds a lock that `Queue::present` needs. Workers therefore poll without blocking.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use effuse::wgpu;

use crate::render::error::{RenderError, RenderResult};

/// The interval at which a worker polls the device, and so the resolution of the measured durations.
const POLL_INTERVAL: Duration = Duration::from_micros(250);

pub struct WindowQueue {
    egui_context: egui::Context,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// `None` after [`WindowQueue::close`].
    pending: Mutex<Option<Vec<PendingSubmission>>>,
}

struct PendingSubmission {
    commands: wgpu::CommandBuffer,
    /// Receives a notice for each of [`Milestone`]'s variants, in order.
    observer: Sender<Milestone>,
}

enum Milestone {
    Submitted,
    /// The device finished all earlier submissions at this time.
    Started(Instant),
    Finished(Instant),
}

impl WindowQueue {
    pub fn new(egui_context: &egui::Context, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            egui_context: egui_context.clone(),
            device: device.clone(),
            queue: queue.clone(),
            pending: Mutex::new(Some(Vec::new())),
        }
    }

    /// Schedules `commands` for the next frame of the UI, and returns immediately.
    pub fn enqueue(&self, commands: wgpu::CommandBuffer) {
        self.enqueue_observed(commands, channel().0);
    }

    /// Schedules `commands` and blocks until the device has run them. Returns how long the device took.
    ///
    /// It must not be called on the UI thread.
    pub fn execute(&self, commands: wgpu::CommandBuffer) -> RenderResult<Duration> {
        let (observer, milestones) = channel();
        self.enqueue_observed(commands, observer);
        // The UI thread sends `Submitted` first. Until then there is nothing to poll for.
        let mut milestone = milestones.recv().map_err(|_| RenderError::Canceled)?;
        let mut start_time = None;
        loop {
            match milestone {
                Milestone::Submitted => {}
                Milestone::Started(time) => start_time = Some(time),
                Milestone::Finished(time) => return Ok(time.duration_since(start_time.unwrap_or(time))),
            }
            milestone = self.poll_until_milestone(&milestones)?;
        }
    }

    /// Submits the scheduled command buffers, in order. The UI thread calls it once in each frame.
    pub fn submit_pending(&self) {
        let submissions = self.lock_pending().as_mut().map(std::mem::take).unwrap_or_default();
        for PendingSubmission { commands, observer } in submissions {
            // Sending fails for `enqueue`, which does not observe its submission.
            observer.send(Milestone::Submitted).ok();
            self.notify_when_idle(observer.clone(), Milestone::Started);
            self.queue.submit([commands]);
            self.notify_when_idle(observer, Milestone::Finished);
        }
    }

    /// Discards the scheduled command buffers and all later ones, so that [`WindowQueue::execute`] is canceled.
    pub fn close(&self) {
        *self.lock_pending() = None;
    }

    fn enqueue_observed(&self, commands: wgpu::CommandBuffer, observer: Sender<Milestone>) {
        if let Some(pending) = self.lock_pending().as_mut() {
            pending.push(PendingSubmission { commands, observer });
        }
        self.egui_context.request_repaint();
    }

    /// Sends a milestone to `observer` when the device has finished everything that has been submitted so far.
    fn notify_when_idle(&self, observer: Sender<Milestone>, create_milestone: fn(Instant) -> Milestone) {
        self.queue.on_submitted_work_done(move || {
            observer.send(create_milestone(Instant::now())).ok();
        });
    }

    fn poll_until_milestone(&self, milestones: &Receiver<Milestone>) -> RenderResult<Milestone> {
        loop {
            self.device.poll(wgpu::PollType::Poll).map_err(|error| effuse::Error::Device(error.into()))?;
            match milestones.recv_timeout(POLL_INTERVAL) {
                Ok(milestone) => return Ok(milestone),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(RenderError::Canceled),
            }
        }
    }

    fn lock_pending(&self) -> MutexGuard<'_, Option<Vec<PendingSubmission>>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
