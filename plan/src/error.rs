//! The errors of this crate.

use crate::limits::{MAX_FRAME_ITERATION_COUNT, MAX_TEXTURE_BYTES};

/// The result of loading a plan or planning a frame.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a plan could not be loaded, or a frame could not be planned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a plan in JSON.
    #[error("cannot parse the plan: {0}")]
    Json(#[from] serde_json::Error),
    /// The plan was written in another version of the format.
    #[error(
        "the plan has format version {actual}, but this runtime reads version {supported}; compile the graph again"
    )]
    UnsupportedVersion {
        /// The plan's version.
        actual: u32,
        /// The version that this crate reads.
        supported: u32,
    },
    /// The plan breaks an invariant, such as an index being in range.
    #[error("invalid plan: {0}")]
    InvalidPlan(String),
    /// The frame's inputs or the device's capabilities do not match the plan.
    #[error("invalid frame input: {0}")]
    InvalidInput(String),
    /// The loops of the per-frame program did not finish.
    #[error(
        "loop iteration limit exceeded: more than {MAX_FRAME_ITERATION_COUNT} iterations per frame; \
         reduce the loop bounds in the node file"
    )]
    LoopLimitExceeded,
    /// A texture would be wider or taller than the device allows.
    #[error("{}x{} is over the limit of {max_dimension} pixels per dimension; use a smaller size", size[0], size[1])]
    TextureTooLarge {
        /// The required width and height.
        size: [u32; 2],
        /// The device's limit.
        max_dimension: u32,
    },
    /// The textures between the passes would take too much memory.
    #[error(
        "the effect needs {} MiB of textures, over the limit of {} MiB; \
         use a smaller size, or a lower scale or depth for its buffers",
        required_bytes >> 20,
        MAX_TEXTURE_BYTES >> 20
    )]
    TextureMemoryExceeded {
        /// The total size of the textures.
        required_bytes: u64,
    },
}
