//! Which passes run in a frame.

use super::inputs::ImageInput;
use super::routing::PassRoute;
use crate::ids::PassId;
use crate::index::IndexVec;
use crate::pass::{Pass, Resource};
use crate::plan::Plan;
use crate::resource::{Lifetime, TextureBinding};

/// What has been decided about one pass in the current frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PassState {
    pub route: PassRoute,
    /// Whether its result may differ from the previous frame's.
    pub is_stale: bool,
    /// Whether a pass that runs reads its result.
    is_read: bool,
    pub is_selected: bool,
}

impl PassState {
    pub fn new(route: PassRoute) -> Self {
        Self { route, ..Self::default() }
    }
}

/// Sets `is_selected` in each of `states`, given `is_stale` for the passes whose own uniforms have changed.
///
/// A cached texture is written only if its result is stale, and a transient one only if it is read.
pub(super) fn select_passes(plan: &Plan, images: &[ImageInput], states: &mut IndexVec<PassId, PassState>) {
    for (id, pass) in plan.passes.iter_indexed() {
        let has_stale_producer = pass.producers.iter().any(|&producer| states[producer].is_stale);
        states[id].is_stale |= has_stale_producer || reads_changed_image(pass, images);
    }
    for (id, pass) in plan.passes.iter_indexed().rev() {
        let state = &mut states[id];
        let is_needed = match pass.target.map(|texture| plan.textures[texture].lifetime) {
            Some(Lifetime::Transient) => state.is_read,
            Some(Lifetime::Cached) => state.is_stale,
            Some(Lifetime::Feedback) | None => true,
        };
        state.is_selected = is_needed && state.route.is_enabled;
        if state.is_selected {
            for &producer in &pass.producers {
                states[producer].is_read = true;
            }
        }
    }
}

fn reads_changed_image(pass: &Pass, images: &[ImageInput]) -> bool {
    pass.bindings.iter().any(|binding| match binding.resource {
        Resource::Texture(TextureBinding::Image(image)) => images[image.to_index()].has_changed,
        _ => false,
    })
}
