//! The operations that an editor needs to keep an effect current without compiling it.

use effuse_compiler::edit::{GraphDiff, LiteralChange, diff_graphs};
use effuse_compiler::error::Result;
use effuse_compiler::graph::Graph;
use effuse_compiler::slots::SlotName;

use super::Effect;
use crate::gpu::engine::Engine;

/// Methods of [`Effect`] for editors.
pub trait LiveEditing {
    /// Switches to an edited `graph` without compiling, if only literals differ. Returns whether it did.
    ///
    /// With [`Options::with_live_literals`](crate::Options::with_live_literals), that covers every literal that is not
    /// a compile-time constant.
    fn try_update_literals(&mut self, graph: &Graph) -> bool;

    /// Uses the textures of the still image files that `other` has loaded, if both have the same device and color space.
    fn share_images_of(&mut self, other: &Effect);

    /// Creates an effect with the same plan, values and bound images on `engine`, without compiling.
    ///
    /// `engine` must have the same device profile, and the same device if a texture is bound.
    fn copy_to_engine(&self, engine: &Engine) -> Result<Effect>;

    /// Returns whether it has loaded a video or an animation. Each frame must then be submitted before the next one is
    /// recorded, since their pixels are written through the queue.
    fn has_animated_images(&self) -> bool;

    /// Fails if a loop in a node file exceeded its iteration limit in a frame that has finished. It does not wait.
    fn check_loop_limit(&mut self) -> Result<()>;

    /// Makes the next frame render its cached passes again. Call it if recorded frames were never submitted.
    fn invalidate_cache(&mut self);
}

impl LiveEditing for Effect {
    fn try_update_literals(&mut self, graph: &Graph) -> bool {
        let is_updated = match diff_graphs(&self.graph, graph) {
            GraphDiff::Cosmetic => true,
            GraphDiff::Literals(changes) => {
                // A value that the host has set takes precedence over the parameter's default.
                let is_overridden = |change: &LiteralChange| matches!(&change.name, SlotName::Param(name) if self.options.values.contains_key(name));
                let changes = changes.iter().filter(|change| !is_overridden(change));
                self.compilation.set_slots(changes.map(|change| (&change.name, change.value)))
            }
            GraphDiff::Structural => false,
        };
        if is_updated {
            self.graph = graph.clone();
        }
        is_updated
    }

    fn share_images_of(&mut self, other: &Effect) {
        self.images.share_still_files(&other.images);
    }

    fn copy_to_engine(&self, engine: &Engine) -> Result<Effect> {
        let mut copy = Self::from_compilation(engine, &self.graph, self.options.clone(), self.compilation.clone())?;
        copy.share_images_of(self);
        copy.copy_host_inputs(self)?;
        Ok(copy)
    }

    fn has_animated_images(&self) -> bool {
        self.images.is_animated()
    }

    fn check_loop_limit(&mut self) -> Result<()> {
        self.executor.poll_loop_limit_flag()
    }

    fn invalidate_cache(&mut self) {
        self.executor.invalidate_cache();
    }
}
