//! Reports the progress of a render.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::console::print_message;

const BAR_TEMPLATE: &str = "{msg} {wide_bar} {pos}/{len} frames, {eta} left";
const LOG_INTERVAL: Duration = Duration::from_secs(2);

/// Shows a bar until it is dropped or, if standard error is not a terminal, prints a line at intervals.
pub struct ProgressReporter {
    bar: ProgressBar,
    last_log_time: Instant,
}

impl ProgressReporter {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(BAR_TEMPLATE).expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, last_log_time: Instant::now() }
    }

    pub fn report_progress(&mut self, activity: &'static str, finished_count: u64, frame_count: u64) {
        if frame_count <= 1 {
            return;
        }
        if !self.bar.is_hidden() {
            self.bar.set_length(frame_count);
            self.bar.set_position(finished_count);
            self.bar.set_message(activity);
        } else if self.last_log_time.elapsed() > LOG_INTERVAL {
            print_message(format_args!("{activity}: {finished_count} of {frame_count} frames"));
            self.last_log_time = Instant::now();
        }
    }
}
