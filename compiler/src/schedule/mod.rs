//! Decides which passes there are, what each one stores, and in which texture.
//!
//! Every intermediate that is still in the IR becomes a pass. All other values are fused into the passes that use them.
//! The steps are, in order:
//!
//! 1. [`split_passes`] adds intermediates where a pass would read more textures than the device allows.
//! 2. [`pack_intermediates`] chooses the channels and the format of each intermediate.
//! 3. [`collect_passes`] lists the passes, which the optimizer may then add to.
//! 4. [`schedule_passes`] connects them and assigns their textures.

pub(crate) mod display;
mod pack;
mod passes;
mod split;
mod textures;

pub(crate) use self::pack::pack_intermediates;
pub(crate) use self::passes::{PassDescriptor, PassKind, TILE_SIZE, TileFastPath, collect_passes};
pub(crate) use self::split::split_passes;
pub(crate) use self::textures::{Schedule, ScheduledPass, schedule_passes};

#[cfg(test)]
mod tests;
