//! Analyses of the IR, which transforms consult.
//!
//! | Module | Question |
//! |---|---|
//! | [`cost`] | How long does a pixel take? |
//! | [`derivative`] | How does a value change from one pixel to the next? |
//! | [`hashes`] | Which operations are float hashes, and what feeds them? |
//! | [`integers`] | Which floats always hold integers? |
//! | [`interval`] | Between which bounds does a value stay, over a tile or the frame? |
//! | [`mip_level`] | Which mip level does a sample read? |
//! | [`precision`] | Which intermediates can be stored as half floats? |
//! | [`sensitivity`] | Which values must be rounded exactly as they were written? |
//!
//! `derivative`, `interval` and `mip_level` answer with new IR values. The others leave the IR unchanged.

pub(crate) mod cost;
pub(crate) mod derivative;
pub(crate) mod hashes;
pub(crate) mod integers;
pub(crate) mod interval;
pub(crate) mod mip_level;
pub(crate) mod precision;
pub(crate) mod sensitivity;
