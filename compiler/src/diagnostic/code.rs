//! The stable classification of diagnostics.

use std::fmt;

/// The kind of a [`Diagnostic`](super::Diagnostic). Unlike the message, it stays the same from release to release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DiagnosticCode {
    /// The graph file is not valid JSON.
    InvalidJson,
    /// A key of the graph file is missing, unknown or of the wrong shape.
    InvalidGraph,
    /// The graph file has a format version that this release does not read.
    UnsupportedVersion,
    /// A name is malformed or reserved.
    InvalidName,
    /// Two nodes, parameters or keys have the same name.
    DuplicateName,
    /// No node type or subgraph has this name.
    UnknownNodeType,
    /// A wire names a node that does not exist.
    UnknownNode,
    /// The node has no input of this name.
    UnknownInput,
    /// The node has no output of this name.
    UnknownOutput,
    /// The graph has no parameter of this name.
    UnknownParameter,
    /// A required input has no value.
    MissingInput,
    /// The graph has no output.
    MissingOutput,
    /// A literal or an argument is malformed or out of range.
    InvalidValue,
    /// A wire's type is incompatible with its input's.
    TypeMismatch,
    /// An input that must be a compile-time or per-frame constant depends on more.
    NotConstant,
    /// Nodes or subgraphs depend on themselves.
    Cycle,
    /// A node file or an expression does not parse or validate.
    InvalidShader,
    /// A node file's entry point or doc comment does not describe its ports.
    InvalidSignature,
    /// The code uses a feature that the compiler does not support.
    UnsupportedFeature,
    /// The export format cannot express the graph.
    UnsupportedByTarget,
    /// An export would embed a file from outside the graph's directory.
    ExternalFile,
    /// A file cannot be read or written.
    FileAccess,
    /// The graph exceeds one of the [`limits`](crate::limits).
    LimitExceeded,
    /// The graphics device is missing or failed.
    DeviceFailure,
    /// An invariant of Effuse itself does not hold.
    Internal,
}

impl DiagnosticCode {
    /// Returns the code in snake case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidJson => "invalid_json",
            Self::InvalidGraph => "invalid_graph",
            Self::UnsupportedVersion => "unsupported_version",
            Self::InvalidName => "invalid_name",
            Self::DuplicateName => "duplicate_name",
            Self::UnknownNodeType => "unknown_node_type",
            Self::UnknownNode => "unknown_node",
            Self::UnknownInput => "unknown_input",
            Self::UnknownOutput => "unknown_output",
            Self::UnknownParameter => "unknown_parameter",
            Self::MissingInput => "missing_input",
            Self::MissingOutput => "missing_output",
            Self::InvalidValue => "invalid_value",
            Self::TypeMismatch => "type_mismatch",
            Self::NotConstant => "not_constant",
            Self::Cycle => "cycle",
            Self::InvalidShader => "invalid_shader",
            Self::InvalidSignature => "invalid_signature",
            Self::UnsupportedFeature => "unsupported_feature",
            Self::UnsupportedByTarget => "unsupported_by_target",
            Self::ExternalFile => "external_file",
            Self::FileAccess => "file_access",
            Self::LimitExceeded => "limit_exceeded",
            Self::DeviceFailure => "device_failure",
            Self::Internal => "internal",
        }
    }
}

impl fmt::Display for DiagnosticCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
