//! A thread that works on the latest request only, and sleeps when that is complete.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use super::gpu::RenderContext;

/// The UI thread's handle to a worker thread, which exits after its current step once the handle is dropped.
#[derive(Debug)]
pub struct Worker<Request, Event> {
    requests: Sender<Numbered<Request>>,
    messages: Receiver<Message<Event>>,
    last_request: Option<Request>,
    /// The number of the last request that was sent. Numbers start at 1.
    sent_number: u64,
    /// The number of the last request that is known to be complete.
    completed_number: u64,
}

/// The result of one step of a worker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepOutcome {
    /// The request needs another step.
    Pending,
    Complete,
}

struct Numbered<Request> {
    number: u64,
    request: Request,
}

enum Message<Event> {
    Event(Event),
    /// The request with this number is complete, and all of its events have been sent.
    Completed(u64),
}

impl<Request: Clone + PartialEq + Send + 'static, Event: Send + 'static> Worker<Request, Event> {
    /// Starts a thread that calls `run_step` with the latest request and a function that sends an event.
    ///
    /// A newer request replaces the current one between steps, so a step should be short.
    pub fn start(
        context: &RenderContext,
        thread_name: &str,
        mut run_step: impl FnMut(&Request, &dyn Fn(Event)) -> StepOutcome + Send + 'static,
    ) -> Self {
        let (requests, request_receiver) = channel::<Numbered<Request>>();
        let (message_sender, messages) = channel();
        let egui_context = context.get_egui_context().clone();
        context.spawn_worker_thread(thread_name, move || {
            let send_event = |event| {
                if message_sender.send(Message::Event(event)).is_ok() {
                    egui_context.request_repaint();
                }
            };
            let mut pending = None;
            while let Some(current) = receive_latest(&request_receiver, pending.take()) {
                if run_step(&current.request, &send_event) == StepOutcome::Pending {
                    pending = Some(current);
                } else if message_sender.send(Message::Completed(current.number)).is_err() {
                    break;
                }
            }
        });
        Self { requests, messages, last_request: None, sent_number: 0, completed_number: 0 }
    }

    /// Sends `request`, unless it equals the previous one.
    pub fn send_request(&mut self, request: Request) {
        if self.last_request.as_ref() == Some(&request) {
            return;
        }
        self.sent_number += 1;
        self.last_request = Some(request.clone());
        // This fails only after the thread has panicked, which the panic hook has reported.
        self.requests.send(Numbered { number: self.sent_number, request }).ok();
    }

    /// Returns the events that were sent since the last call.
    pub fn receive_events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        for message in self.messages.try_iter() {
            match message {
                Message::Event(event) => events.push(event),
                Message::Completed(number) => self.completed_number = number,
            }
        }
        events
    }

    /// Returns whether the last request is complete, and all of its events have been received.
    pub fn is_idle(&self) -> bool {
        self.sent_number > 0 && self.completed_number == self.sent_number
    }
}

/// Returns the latest item in `receiver`, or else `pending`. Blocks if there is neither.
///
/// Returns `None` once the sender has been dropped.
fn receive_latest<T>(receiver: &Receiver<T>, pending: Option<T>) -> Option<T> {
    let mut latest = pending;
    loop {
        match receiver.try_recv() {
            Ok(item) => latest = Some(item),
            Err(TryRecvError::Empty) if latest.is_some() => return latest,
            Err(TryRecvError::Empty) => latest = Some(receiver.recv().ok()?),
            Err(TryRecvError::Disconnected) => return None,
        }
    }
}
