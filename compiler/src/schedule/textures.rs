//! Connects the passes, and lets those whose results are not live at the same time share a texture.

use effuse_plan::{IndexVec, Lifetime, PassId, TexelFormat, TextureBinding, TextureId};
use rustc_hash::FxHashMap;

use super::pack::get_texel_format;
use super::passes::{PassDescriptor, PassKind};
use crate::analysis::cost::CostModel;
use crate::ir::{Dependencies, Ir, NodeError, Op, Roots, ValueId};
use crate::options::{DeviceProfile, Options, Transform};

/// The passes of a frame in order, with their textures.
#[derive(Debug)]
pub(crate) struct Schedule {
    pub passes: IndexVec<PassId, ScheduledPass>,
    pub textures: IndexVec<TextureId, TextureDescriptor>,
    /// What to bind for each texture value that a pass reads.
    pub bindings: FxHashMap<ValueId, TextureBinding>,
    pub device: DeviceProfile,
    pub is_optimized: bool,
}

#[derive(Debug)]
pub(crate) struct ScheduledPass {
    pub descriptor: PassDescriptor,
    /// The values that it computes, with the textures and per-frame values that it reads, in post-order.
    pub values: Vec<ValueId>,
    /// The texture that it writes, or `None` for the host's target.
    pub target: Option<TextureId>,
    /// The passes that may have written what it reads.
    pub producers: Vec<PassId>,
    /// The estimated cost of one pixel.
    pub cost: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TextureDescriptor {
    pub format: TexelFormat,
    /// The width and height to allocate, as per-frame values.
    pub size: [ValueId; 2],
    pub lifetime: Lifetime,
}

/// Schedules `descriptors`, in which each pass comes after those that it reads.
pub(crate) fn schedule_passes(
    ir: &mut Ir,
    roots: &Roots,
    descriptors: Vec<PassDescriptor>,
    options: &Options,
) -> Result<Schedule, NodeError> {
    let device = options.advanced.device;
    let mut passes = connect_passes(ir, descriptors.into(), CostModel::for_device(&device));
    let textures = assign_textures(ir, &mut passes, options.is_enabled(Transform::TimeInvariantCaching));
    let bindings = bind_textures(ir, roots, &passes)?;
    Ok(Schedule { passes, textures, bindings, device, is_optimized: options.optimize })
}

/// Finds the values and the producers of each pass.
fn connect_passes(
    ir: &Ir,
    descriptors: IndexVec<PassId, PassDescriptor>,
    cost_model: CostModel,
) -> IndexVec<PassId, ScheduledPass> {
    // A pass and its fallback write the same target.
    let mut writers = FxHashMap::<ValueId, Vec<PassId>>::default();
    for (pass_id, descriptor) in descriptors.iter_indexed() {
        if let Some(target) = descriptor.target {
            writers.entry(target).or_default().push(pass_id);
        }
    }
    let mut passes = IndexVec::new();
    for descriptor in descriptors {
        let values = ir.collect_pass_values(&descriptor.collect_results());
        let textures = values.iter().filter(|&&id| ir[id].op.is_texture());
        let producers = textures.filter_map(|texture| writers.get(texture)).flatten().copied().collect();
        let cost = cost_model.estimate_total_cost(ir, &values);
        passes.push(ScheduledPass { descriptor, values, target: None, producers, cost });
    }
    passes
}

/// Sets the target of each pass, and returns the textures.
fn assign_textures(
    ir: &mut Ir,
    passes: &mut IndexVec<PassId, ScheduledPass>,
    allows_caching: bool,
) -> IndexVec<TextureId, TextureDescriptor> {
    let consumers = find_consumers(passes);
    let mut allocator = TextureAllocator::default();
    let mut preceding_texture = None;
    for pass_id in passes.iter_indices() {
        let pass = &passes[pass_id].descriptor;
        let Some(target) = pass.target.filter(|_| pass.kind != PassKind::Output) else { continue };

        // A result that only time-invariant passes read is not needed again until their cached results are stale.
        let has_time_varying_consumer =
            consumers[pass_id].iter().any(|&consumer| !is_time_invariant(ir, &passes[consumer].descriptor));
        let lifetime = if pass.kind == PassKind::Feedback {
            Lifetime::Feedback
        } else if allows_caching && is_time_invariant(ir, pass) && has_time_varying_consumer {
            Lifetime::Cached
        } else {
            Lifetime::Transient
        };
        let size = pass.capacity.unwrap_or_else(|| ir.build_texture_capacity(target));
        let descriptor = TextureDescriptor { format: get_texel_format(ir, target), size, lifetime };

        let texture = match preceding_texture {
            Some(texture) if pass.is_fallback => texture,
            _ => allocator.allocate_texture(descriptor, pass_id),
        };
        allocator.last_uses[texture] = consumers[pass_id].last().copied().unwrap_or(pass_id);
        passes[pass_id].target = Some(texture);
        preceding_texture = Some(texture);
    }
    allocator.textures
}

/// Returns the passes that read the result of each pass, in order.
fn find_consumers(passes: &IndexVec<PassId, ScheduledPass>) -> IndexVec<PassId, Vec<PassId>> {
    let mut consumers: IndexVec<PassId, Vec<PassId>> = IndexVec::from(vec![Vec::new(); passes.len()]);
    for (consumer, pass) in passes.iter_indexed() {
        for &producer in &pass.producers {
            consumers[producer].push(consumer);
        }
    }
    consumers
}

fn is_time_invariant(ir: &Ir, pass: &PassDescriptor) -> bool {
    !matches!(pass.kind, PassKind::Output | PassKind::Feedback)
        && pass.target.is_some_and(|target| !ir[target].dependencies.contains(Dependencies::TIME))
}

#[derive(Default)]
struct TextureAllocator {
    textures: IndexVec<TextureId, TextureDescriptor>,
    /// The last pass that reads or writes the current content of each texture.
    last_uses: IndexVec<TextureId, PassId>,
}

impl TextureAllocator {
    /// Returns a texture for `writer` to write: a transient one whose content is dead, or else a new one.
    fn allocate_texture(&mut self, descriptor: TextureDescriptor, writer: PassId) -> TextureId {
        let is_free = |&texture: &TextureId| self.textures[texture] == descriptor && self.last_uses[texture] < writer;
        if descriptor.lifetime == Lifetime::Transient
            && let Some(texture) = self.textures.iter_indices().find(is_free)
        {
            return texture;
        }
        self.last_uses.push(writer);
        self.textures.push(descriptor)
    }
}

/// Returns the binding of each texture value that `passes` read.
fn bind_textures(
    ir: &Ir,
    roots: &Roots,
    passes: &[ScheduledPass],
) -> Result<FxHashMap<ValueId, TextureBinding>, NodeError> {
    let assigned_textures: FxHashMap<ValueId, TextureId> =
        passes.iter().filter_map(|pass| pass.descriptor.target.zip(pass.target)).collect();
    let find_texture = |target: ValueId| assigned_textures.get(&target).copied();

    let mut bindings = FxHashMap::default();
    for &id in passes.iter().flat_map(|pass| &pass.values) {
        let binding = match ir[id].op {
            Op::Image(image) => Some(TextureBinding::Image(image)),
            Op::PreviousFrame(feedback) => {
                roots.find_feedback(feedback).and_then(find_texture).map(TextureBinding::Previous)
            }
            op if op.is_render_target() => find_texture(id).map(TextureBinding::Texture),
            _ => continue,
        };
        let Some(binding) = binding else {
            return Err(NodeError::from_internal(ir[id].node, "a pass reads a texture that no pass writes"));
        };
        bindings.insert(id, binding);
    }
    Ok(bindings)
}
