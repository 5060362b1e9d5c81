//! Child processes. Each wait for one in the background has a timeout, so that a failure cannot hang the suite.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::assertions::assert_contains_all;

const TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Polls `condition` until it holds, and panics after the timeout.
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIMEOUT;
    while !condition() {
        assert!(Instant::now() < deadline, "timed out waiting until {description}");
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// The exit code and the output of a finished command.
pub struct CommandOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    /// Runs `command` to its end.
    pub fn capture(command: &mut Command) -> Self {
        command.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program())).into()
    }

    /// Asserts that the exit code is `expected`, and returns the standard error.
    #[track_caller]
    pub fn assert_exit_code(self, expected: i32) -> String {
        assert_eq!(self.exit_code, expected, "{}", self.stderr);
        self.stderr
    }

    /// Asserts that the exit code is `expected`, and that the standard error contains each of `phrases`.
    #[track_caller]
    pub fn assert_failure(self, expected: i32, phrases: &[&str]) {
        assert_contains_all(&self.assert_exit_code(expected), phrases);
    }

    /// Parses the standard output.
    #[track_caller]
    pub fn parse_json(self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }
}

impl From<Output> for CommandOutput {
    fn from(output: Output) -> Self {
        Self {
            exit_code: output.status.code().expect("the command was terminated by a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// A child process in the background, which is killed when dropped.
pub struct RunningCommand {
    child: Child,
    stderr_lines: Receiver<String>,
}

impl RunningCommand {
    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let (sender, stderr_lines) = mpsc::channel();
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Self { child, stderr_lines }
    }

    pub fn get_id(&self) -> u32 {
        self.child.id()
    }

    /// Skips lines of standard error up to one that contains `phrase`.
    #[track_caller]
    pub fn wait_for_message(&self, phrase: &str) {
        let deadline = Instant::now() + TIMEOUT;
        let mut skipped_lines = Vec::new();
        loop {
            match self.stderr_lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if line.contains(phrase) => return,
                Ok(line) => skipped_lines.push(line),
                Err(error) => panic!("`{phrase}` was not printed ({error}): {skipped_lines:#?}"),
            }
        }
    }

    /// Returns the exit code.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> Option<i32> {
        wait_until("the command exits", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for RunningCommand {
    fn drop(&mut self) {
        // Errors are ignored, since a panic here would hide the test's own.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
