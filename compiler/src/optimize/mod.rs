//! The transforms that make a graph faster or more precise than its unoptimized build.
//!
//! Those in [`graph`] rewrite the whole graph before it is divided into passes. Those in [`hoist`] then move work out
//! of one pass, into a pass that has fewer pixels or runs less often.
//! [`Transform`](crate::options::Transform) names those that can be disabled.

mod frame_bounds;
pub(crate) mod graph;
pub(crate) mod hoist;
