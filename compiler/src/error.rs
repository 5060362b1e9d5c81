//! The errors of the compiler and the engine.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, DiagnosticCode};

/// The result of any operation in Effuse that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of an [`Error`], as its `source()` returns it. A `String` or a `&str` converts to one.
pub type ErrorSource = Box<dyn std::error::Error + Send + Sync>;

/// Why a graph could not be loaded, compiled or rendered.
///
/// Its message is complete: it includes that of its `source()`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Every error in a graph.
    #[error("{}", format_diagnostics(.0))]
    Graph(Vec<Diagnostic>),
    /// A file could not be read, decoded, written or watched.
    #[error("{}: {source}", path.display())]
    File {
        /// The path of the file.
        path: PathBuf,
        /// The cause, such as a [`std::io::Error`].
        source: ErrorSource,
    },
    /// The caller named a parameter that the graph lacks, or provided an incompatible value or texture.
    #[error("{0}")]
    Argument(String),
    /// The work exceeds one of the [`limits`](crate::limits).
    #[error("{0}")]
    Limit(String),
    /// The system's file watcher could not be started.
    #[error("cannot watch files: {0}")]
    Watch(#[source] ErrorSource),
    /// No graphics adapter is available.
    #[error(
        "no graphics adapter was found. Install your GPU's driver, or the software one: \
         `apt install mesa-vulkan-drivers` on Debian and Ubuntu, `dnf install mesa-vulkan-drivers` on Fedora"
    )]
    NoAdapter,
    /// The device was lost, ran out of memory or rejected a command.
    #[error("the graphics device failed: {0}")]
    Device(#[source] ErrorSource),
    /// A plan is invalid, or does not match the inputs of a frame.
    #[error("{0}")]
    Plan(#[source] effuse_plan::Error),
    /// An invariant of Effuse itself does not hold.
    #[error("internal error: {0}. This is a bug in Effuse; please report it with the graph")]
    Internal(String),
}

impl Error {
    /// Creates an [`Error::File`].
    pub fn file(path: &Path, source: impl Into<ErrorSource>) -> Self {
        Self::File { path: path.to_owned(), source: source.into() }
    }

    /// Creates the error for loops that exceed `max_iteration_count` in one `scope`, which is "pixel" or "frame".
    pub fn loop_limit_exceeded(max_iteration_count: u32, scope: &str) -> Self {
        Self::Limit(format!(
            "loop iteration limit exceeded: more than {max_iteration_count} iterations per {scope}, or the driver's \
             limit; reduce the loop bounds in the node file"
        ))
    }

    /// Returns the diagnostics of an invalid graph, or any other error as one diagnostic with no location.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        let code = match self {
            Self::Graph(diagnostics) => return diagnostics,
            Self::File { .. } | Self::Watch(_) => DiagnosticCode::FileAccess,
            Self::Argument(_) | Self::Plan(_) => DiagnosticCode::InvalidValue,
            Self::Limit(_) => DiagnosticCode::LimitExceeded,
            Self::NoAdapter | Self::Device(_) => DiagnosticCode::DeviceFailure,
            Self::Internal(_) => DiagnosticCode::Internal,
        };
        vec![Diagnostic::new(code, self.to_string())]
    }
}

impl From<effuse_plan::Error> for Error {
    fn from(error: effuse_plan::Error) -> Self {
        use effuse_plan::Error::{LoopLimitExceeded, TextureMemoryExceeded, TextureTooLarge};
        match error {
            LoopLimitExceeded => Self::loop_limit_exceeded(effuse_plan::limits::MAX_FRAME_ITERATION_COUNT, "frame"),
            TextureTooLarge { .. } | TextureMemoryExceeded { .. } => Self::Limit(error.to_string()),
            _ => Self::Plan(error),
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Graph(vec![diagnostic])
    }
}

fn format_diagnostics(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n")
}
