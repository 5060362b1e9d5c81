//! The reasons for which an edit is rejected. The editor shows them as notices.

use effuse::Type;

/// The result of an edit.
pub type EditResult<T = ()> = Result<T, EditError>;

/// A rejected edit.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("This subgraph is in another file. Make a local copy to edit it here.")]
    ReadOnlyScope,
    #[error("The clipboard does not contain a graph.")]
    InvalidClipboard,
    #[error("The file is not an image, a video, a model, a graph or a node file.")]
    UnsupportedFileType,
    /// Holds the compiler's explanation.
    #[error("{0}")]
    InvalidName(String),
    #[error("`{node}` is on a path between the selected nodes. Select it too.")]
    UnselectedIntermediateNode { node: String },
    #[error("This wire would create a cycle. A cycle must contain a previous_frame node.")]
    Cycle,
    #[error("This node has no socket on that side.")]
    MissingSocket,
    #[error("`{port}` takes {expected}, but this is {actual}.{}", get_conversion_help(*.expected, *.actual))]
    TypeMismatch { port: String, expected: Type, actual: Type },
    #[error("Internal error: the open subgraph is not in the document.")]
    MissingScope,
}

fn get_conversion_help(expected: Type, actual: Type) -> &'static str {
    if expected.is_numeric() && actual.is_numeric() { " Insert a split or combine node between them." } else { "" }
}
