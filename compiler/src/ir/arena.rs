//! The arena that owns and interns all values.

use std::hash::BuildHasher;
use std::ops::Index;

use effuse_plan::{ImageId, IndexVec};
use hashbrown::HashTable;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::dependencies::Dependencies;
use super::ids::{LoopId, MeshId, NodeId, SceneId, ValueId};
use super::mesh_style::MeshStyle;
use super::op::Op;
use super::value_type::ValueType;
use crate::assets::ImageSlot;
use crate::limits;

/// A short list of values.
pub(crate) type Operands = SmallVec<[ValueId; 4]>;

/// Loops in ascending order.
type LoopSet = SmallVec<[LoopId; 4]>;

effuse_plan::define_index! {
    /// An entry of `Ir::loop_sets`.
    struct LoopSetId;
}

const EMPTY_LOOP_SET: LoopSetId = LoopSetId::from_index(0);

/// One operation, with the properties that follow from its operands.
#[derive(Debug)]
pub(crate) struct Value {
    pub op: Op,
    pub ty: ValueType,
    pub operands: Operands,
    pub dependencies: Dependencies,
    /// The loops whose variables it reads.
    enclosing_loops: LoopSetId,
    /// The node that built it first.
    pub node: NodeId,
}

/// The properties of a scene that its shaders do not compute.
#[derive(Debug)]
pub(crate) struct SceneDescriptor {
    /// The number of samples in each pixel.
    pub sample_count: u32,
    /// The style of each draw.
    pub meshes: Vec<MeshStyle>,
    /// The matrix from world space to clip space, by columns. Only exported materials read it.
    pub view_projection: Vec<ValueId>,
}

/// All values of one graph, dead ones included, and the tables that their opcodes refer to.
#[derive(Debug)]
pub(crate) struct Ir {
    values: IndexVec<ValueId, Value>,
    /// An index of `values` by content. Unlike an `IndexSet`, it holds the hashes in its own entries, so growing it
    /// does not touch the values.
    interned: HashTable<InternedValue>,
    loop_sets: IndexSet<LoopSet, FxBuildHasher>,
    loop_count: usize,
    /// The number of `Op::Intermediate` values.
    pub intermediate_count: usize,
    /// The node that new values are attributed to.
    pub current_node: NodeId,
    pub images: IndexVec<ImageId, ImageSlot>,
    pub meshes: IndexVec<MeshId, MeshStyle>,
    pub scenes: IndexVec<SceneId, SceneDescriptor>,
}

#[derive(Debug)]
struct InternedValue {
    hash: u32,
    id: ValueId,
}

/// Repeats `hash` in both halves, since the table takes its tags from the high bits and its buckets from the low ones.
fn widen_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Ir {
    pub fn with_capacity(value_count: usize) -> Self {
        Self {
            values: Vec::with_capacity(value_count).into(),
            interned: HashTable::with_capacity(value_count),
            loop_sets: IndexSet::from_iter([LoopSet::new()]),
            loop_count: 0,
            intermediate_count: 0,
            current_node: NodeId::default(),
            images: IndexVec::new(),
            meshes: IndexVec::new(),
            scenes: IndexVec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_over_limit(&self) -> bool {
        self.values.len() > limits::MAX_OPERATION_COUNT
    }

    /// Returns a value that computes `op` of `operands`: a simpler one, an existing one, or else a new one.
    pub fn intern_value(&mut self, op: Op, ty: ValueType, operands: &[ValueId]) -> ValueId {
        if let Some(simplified) = self.simplify_operation(op, ty, operands) {
            return simplified;
        }
        let mut operands = Operands::from_slice(operands);
        if matches!(op, Op::Math(math_op) if math_op.is_commutative()) {
            self.sort_commutative_operands(&mut operands);
        }

        let hash = FxBuildHasher.hash_one((op, ty, &operands[..])) as u32;
        let is_equal = |entry: &InternedValue| {
            entry.hash == hash && {
                let value = &self[entry.id];
                value.op == op && value.ty == ty && value.operands == operands
            }
        };
        if let Some(entry) = self.interned.find(widen_hash(hash), is_equal) {
            return entry.id;
        }

        let enclosing_loops = self.intern_enclosing_loops(op, &operands);
        let dependencies = self.derive_dependencies(op, &operands, enclosing_loops != EMPTY_LOOP_SET);
        let id = self.values.push(Value { op, ty, operands, dependencies, enclosing_loops, node: self.current_node });
        self.interned.insert_unique(widen_hash(hash), InternedValue { hash, id }, |entry| widen_hash(entry.hash));
        if matches!(op, Op::Intermediate(_)) {
            self.intermediate_count += 1;
        }
        id
    }

    /// Puts the two operands of a commutative operation in canonical order: a constant last, otherwise by id.
    fn sort_commutative_operands(&self, operands: &mut [ValueId]) {
        let get_rank = |id: ValueId| (self.get_constant(id).is_some(), id);
        if get_rank(operands[0]) > get_rank(operands[1]) {
            operands.swap(0, 1);
        }
    }

    pub(super) fn derive_dependencies(&self, op: Op, operands: &[ValueId], is_in_loop: bool) -> Dependencies {
        let dependencies = Dependencies::from_operation(op, operands.iter().map(|&operand| self[operand].dependencies));
        if is_in_loop { dependencies } else { dependencies - Dependencies::LOOP_VARYING }
    }

    fn intern_enclosing_loops(&mut self, op: Op, operands: &[ValueId]) -> LoopSetId {
        if !matches!(op, Op::LoopVariable(..)) && !operands.iter().any(|&operand| self.is_in_loop(operand)) {
            return EMPTY_LOOP_SET;
        }
        let loops = self.derive_enclosing_loops(op, operands);
        LoopSetId::from_index(self.loop_sets.insert_full(loops).0)
    }

    pub(super) fn derive_enclosing_loops(&self, op: Op, operands: &[ValueId]) -> LoopSet {
        let mut loops = LoopSet::new();
        for &operand in operands {
            loops.extend_from_slice(self.get_enclosing_loops(operand));
        }
        match op {
            Op::LoopVariable(loop_id, _) => loops.push(loop_id),
            Op::Loop { id: loop_id, .. } => loops.retain(|other| *other != loop_id),
            _ => {}
        }
        loops.sort();
        loops.dedup();
        loops
    }

    /// Returns the loops whose variables `id` reads, and inside which it must therefore be computed.
    pub fn get_enclosing_loops(&self, id: ValueId) -> &[LoopId] {
        &self.loop_sets[self[id].enclosing_loops.to_index()]
    }

    /// Returns whether `id` reads the variable of any loop.
    pub fn is_in_loop(&self, id: ValueId) -> bool {
        self[id].enclosing_loops != EMPTY_LOOP_SET
    }

    pub fn create_loop_id(&mut self) -> LoopId {
        let loop_id = LoopId::from_index(self.loop_count);
        self.loop_count += 1;
        loop_id
    }

    pub fn has_loops(&self) -> bool {
        self.loop_count > 0
    }

    /// Returns the variable at `index` of a loop. `dependencies` comes from [`Dependencies::to_loop_variable`].
    pub fn create_loop_variable(
        &mut self,
        loop_id: LoopId,
        index: u32,
        ty: ValueType,
        dependencies: Dependencies,
    ) -> ValueId {
        let id = self.intern_value(Op::LoopVariable(loop_id, index), ty, &[]);
        self.values[id].dependencies = dependencies;
        id
    }

    /// Returns whether the CPU can compute `id`, once for the whole frame.
    pub fn is_per_frame(&self, id: ValueId) -> bool {
        !self[id].dependencies.intersects(Dependencies::GPU_ONLY) && !self.is_in_loop(id)
    }

    pub fn get_constant(&self, id: ValueId) -> Option<f64> {
        match self[id].op {
            Op::Const(bits) => Some(f64::from_bits(bits)),
            Op::MissingInput => Some(f64::NAN),
            _ => None,
        }
    }

    /// Gives the verifier's tests a way to break invariants.
    #[cfg(test)]
    pub(super) fn get_value_mut(&mut self, id: ValueId) -> &mut Value {
        &mut self.values[id]
    }
}

impl Index<ValueId> for Ir {
    type Output = Value;

    fn index(&self, id: ValueId) -> &Value {
        &self.values[id]
    }
}
