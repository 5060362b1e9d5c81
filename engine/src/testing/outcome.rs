//! The result of comparing one output with its reference.

use std::fmt;
use std::path::PathBuf;

use effuse_compiler::error::Error;
use image::RgbaImage;

use super::compare::Difference;

/// The result of one check.
#[derive(Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// The output matches its reference.
    Unchanged,
    /// The reference was written.
    Updated,
    /// The code changed and the images did not, which `allow_code_changes` accepts.
    Allowed,
    /// No reference exists at this path.
    Missing(PathBuf),
    /// The text differs from its reference, by this unified diff.
    TextChanged(String),
    /// The image differs from its reference by more than the tolerance.
    ImageChanged(Box<ImageChange>),
    /// An error prevented the comparison.
    Failed(Error),
}

/// An image that differs from its reference.
#[derive(Clone, Debug)]
pub struct ImageChange {
    /// The reference.
    pub expected: RgbaImage,
    /// The image that was rendered.
    pub actual: RgbaImage,
    /// The difference between the two.
    pub difference: Difference,
}

impl Outcome {
    /// Returns whether the check passed.
    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Unchanged | Self::Updated | Self::Allowed)
    }
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Writes a one-line summary, followed by the diff or the error if there is one.
impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unchanged => formatter.write_str("unchanged"),
            Self::Updated => formatter.write_str("updated"),
            Self::Allowed => formatter.write_str("changed, but the images are unchanged"),
            Self::Missing(path) => {
                write!(formatter, "there is no reference {}; `effuse test --update` creates it", path.display())
            }
            Self::TextChanged(diff) => write!(formatter, "changed\n{diff}"),
            Self::ImageChanged(change) => change.difference.fmt(formatter),
            Self::Failed(error) => write!(formatter, "could not be checked\n{error}"),
        }
    }
}
