//! Running the ffmpeg program.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::thread::JoinHandle;

use effuse_compiler::error::{Error, Result};

/// Names the ffmpeg program, if it is not on the path.
const PROGRAM_VARIABLE: &str = "EFFUSE_FFMPEG";
/// The containers that may be read. Playlists are not among them, since they can name other files and URLs.
const CONTAINERS: &str = "mov,matroska,avi,gif,ogg,mpeg,mpegts,yuv4mpegpipe";
/// How many of ffmpeg's last log lines an error quotes.
const QUOTED_LINE_COUNT: usize = 3;

#[derive(Debug, thiserror::Error)]
#[error(
    "video needs ffmpeg, which could not be started ({0}). \
     Get it with `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`"
)]
struct SpawnError(#[source] io::Error);

/// A command line for ffmpeg.
pub(super) struct FfmpegCommand {
    command: Command,
    /// The file that errors name.
    path: PathBuf,
}

impl FfmpegCommand {
    /// Starts a command line that logs only errors, which are reported for `path`.
    pub fn new(path: &Path) -> Self {
        let mut command = Command::new(std::env::var_os(PROGRAM_VARIABLE).unwrap_or("ffmpeg".into()));
        command.args(["-hide_banner", "-nostdin", "-nostats", "-loglevel", "error"]);
        // These variables would color the log, which is parsed, or copy it to a file.
        command.env("AV_LOG_FORCE_NOCOLOR", "1").env_remove("FFREPORT");
        Self { command, path: path.to_owned() }
    }

    /// Appends `options`, which are split at spaces and must not contain a user's text.
    pub fn add_options(mut self, options: &str) -> Self {
        self.command.args(options.split_whitespace());
        self
    }

    /// Appends `file` as an input, which cannot make ffmpeg open anything else.
    pub fn add_input(self, file: &Path) -> Result<Self> {
        self.add_options(&format!("-protocol_whitelist file -format_whitelist {CONTAINERS} -i")).add_file(file)
    }

    /// Appends the URL of `file`, so that its name cannot be taken for an option or a protocol.
    pub fn add_file(mut self, file: &Path) -> Result<Self> {
        let mut url = OsString::from("file:");
        url.push(std::path::absolute(file).map_err(|error| Error::file(&self.path, error))?);
        self.command.arg(url);
        Ok(self)
    }

    /// Starts the process.
    pub fn spawn(self) -> Result<Ffmpeg> {
        self.spawn_with_log_filter(|_| true)
    }

    /// Starts the process. `is_message` sees each log line on another thread, and says whether an error may quote it.
    pub fn spawn_with_log_filter(mut self, is_message: impl FnMut(&str) -> bool + Send + 'static) -> Result<Ffmpeg> {
        let spawned = self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| Error::file(&self.path, SpawnError(error)))?;
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        let log_thread = std::thread::spawn(move || read_log(stderr, is_message));
        let stdout = BufReader::new(stdout);
        Ok(Ffmpeg { child, stdin: Some(stdin), stdout, log_thread: Some(log_thread), path: self.path })
    }
}

/// Drains the log, so that ffmpeg never blocks on it, and returns its last messages.
fn read_log(stderr: ChildStderr, mut is_message: impl FnMut(&str) -> bool) -> String {
    let mut messages = VecDeque::new();
    for line in BufReader::new(stderr).split(b'\n').map_while(io::Result::ok) {
        let line = String::from_utf8_lossy(&line);
        if is_message(line.trim_end()) {
            messages.push_back(line.trim().to_owned());
        }
        if messages.len() > QUOTED_LINE_COUNT {
            messages.pop_front();
        }
    }
    Vec::from(messages).join("; ")
}

/// A running ffmpeg, which is killed when dropped.
pub(super) struct Ffmpeg {
    pub stdout: BufReader<ChildStdout>,
    stdin: Option<ChildStdin>,
    child: Child,
    log_thread: Option<JoinHandle<String>>,
    path: PathBuf,
}

impl Ffmpeg {
    /// Writes `bytes` to its standard input.
    pub fn write_input(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(stdin) = &mut self.stdin else { return Err(Error::file(&self.path, "ffmpeg has already exited")) };
        let Err(error) = stdin.write_all(bytes) else { return Ok(()) };
        // A broken pipe is only a symptom, and the log has the cause.
        self.finish()?;
        Err(Error::file(&self.path, error))
    }

    /// Closes its input and waits for it to exit. Returns its last messages, which are an error if it failed.
    pub fn finish(&mut self) -> Result<String> {
        self.stdin = None;
        let status = self.child.wait().map_err(|error| Error::file(&self.path, error))?;
        let messages = self.log_thread.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        if status.success() {
            Ok(messages)
        } else if messages.contains("'fps_mode'") {
            Err(Error::file(&self.path, "reading video needs ffmpeg 5.1 or later"))
        } else {
            Err(Error::file(&self.path, format!("ffmpeg failed ({status}): {messages}")))
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The word after the first `key` in ffmpeg's output.
pub(super) fn find_field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(key)?.1.split_whitespace().next()
}

/// Parses `WIDTHxHEIGHT`, where both are positive.
pub(super) fn parse_size(text: &str) -> Option<[u32; 2]> {
    let (width, height) = text.split_once('x')?;
    Some([width.parse().ok()?, height.parse().ok()?]).filter(|size| !size.contains(&0))
}

/// Parses a positive fraction. ffmpeg prints an unknown one as `0/1` or `1/0`.
pub(super) fn parse_ratio(text: &str) -> Option<f64> {
    let (numerator, denominator) = text.split_once('/')?;
    let ratio = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
    (ratio.is_finite() && ratio > 0.0).then_some(ratio)
}
