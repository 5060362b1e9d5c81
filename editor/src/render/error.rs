//! Why background rendering stopped.

/// The error of a worker's step or of an export.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    /// The user canceled the work, or the editor is closing.
    #[error("the operation was canceled")]
    Canceled,
    /// The thread panicked, which is a bug.
    #[error("internal error: the rendering thread panicked")]
    Panicked,
    /// The engine reported an error, such as [`effuse::Error::NoAdapter`] or the diagnostics of a graph.
    #[error(transparent)]
    Engine(#[from] effuse::Error),
}

pub type RenderResult<T> = Result<T, RenderError>;
