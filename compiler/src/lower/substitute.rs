//! Evaluates each value at the positions where it is used: removes every `Bind`, `ApplyOffset` and `OffsetTarget`.
//!
//! It works from the roots down, and memoizes each pair of a value and an environment. A chain of warps therefore takes
//! linear time, and a value is copied only for those bindings of an environment that it depends on.

use effuse_plan::define_index;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::ir::{
    BindOperands, Dependencies, Ir, NodeError, OffsetOperands, OffsetTargetId, Op, Operands, ValueId, Variable,
    create_operation_limit_error,
};
use crate::limits;

/// Replaces each of `roots` with an equal value that has no `Dependencies::UNRESOLVED_POSITION`.
///
/// A variable that nothing binds stays in the result. It fails if the copies exceed the limit on operations.
pub(crate) fn substitute_positions(ir: &mut Ir, roots: &mut [ValueId]) -> Result<(), NodeError> {
    // Several roots are those of a whole graph. A single one is usually a small expression in a large IR.
    let capacity = if roots.len() > 1 { ir.len() } else { 0 };
    let mut substituter = Substituter {
        ir,
        environments: IndexMap::default(),
        results: FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher),
        pending: Vec::new(),
    };
    let empty_environment = substituter.intern_environment(Bindings::new());
    for root in roots {
        *root = loop {
            if let Some(result) = substituter.request_value(*root, empty_environment) {
                break result;
            }
            substituter.process_pending()?;
        };
    }
    Ok(())
}

/// What an environment can bind.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum BindingKey {
    /// It is bound to the variable's value.
    Variable(Variable),
    /// It is bound to the sum of the offsets that have been applied to the target.
    OffsetTarget(OffsetTargetId),
}

impl BindingKey {
    fn to_dependencies(self) -> Dependencies {
        match self {
            Self::Variable(variable) => Dependencies::from_variable(variable),
            Self::OffsetTarget(target) => Dependencies::from_offset_target(target),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Binding {
    key: BindingKey,
    value: ValueId,
}

/// The bindings of an environment, sorted by key.
type Bindings = SmallVec<[Binding; 2]>;

define_index! {
    /// An entry of `Substituter::environments`.
    struct EnvironmentId;
}

/// A value in an environment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Instance {
    value: ValueId,
    environment: EnvironmentId,
}

struct Substituter<'a> {
    ir: &'a mut Ir,
    /// Each distinct environment, with the dependencies of the values that it affects.
    environments: IndexMap<Bindings, Dependencies, FxBuildHasher>,
    results: FxHashMap<Instance, ValueId>,
    /// The instances that are requested and not built yet. This is the recursion's stack, as a graph can be very deep.
    pending: Vec<Instance>,
}

impl Substituter<'_> {
    fn process_pending(&mut self) -> Result<(), NodeError> {
        while let Some(&instance) = self.pending.last() {
            if self.results.len() > limits::MAX_OPERATION_COUNT {
                return Err(self.create_limit_error());
            }
            if self.results.contains_key(&instance) {
                self.pending.pop();
            } else if let Some(result) = self.try_build_instance(instance) {
                self.pending.pop();
                self.results.insert(instance, result);
            }
        }
        Ok(())
    }

    /// Locates the error at the middle one of the pending position changes, since a buffer there saves the most copies.
    fn create_limit_error(&self) -> NodeError {
        let pending_values = self.pending.iter().map(|instance| &self.ir[instance.value]);
        let position_changes = pending_values.filter(|value| matches!(value.op, Op::Bind(_) | Op::ApplyOffset(_)));
        let nodes: Vec<_> = position_changes.map(|value| value.node).collect();
        let node = nodes.get(nodes.len() / 2).copied().unwrap_or(self.ir.current_node);
        NodeError::new(node, create_operation_limit_error())
    }

    /// Returns the result for `instance`, or `None` after requesting an instance that must be built first.
    fn try_build_instance(&mut self, Instance { value, environment }: Instance) -> Option<ValueId> {
        let op = self.ir[value].op;
        let operands = self.ir[value].operands.clone();
        self.ir.current_node = self.ir[value].node;
        if let Some(bind) = BindOperands::decode(op, &operands) {
            return self.try_build_bind(&bind, environment);
        }
        if let Some(apply_offset) = OffsetOperands::decode(op, &operands) {
            return self.try_build_offset(&apply_offset, environment);
        }
        match (op, &operands[..]) {
            (Op::Variable(variable), _) => {
                Some(self.find_binding(environment, BindingKey::Variable(variable)).unwrap_or(value))
            }
            (Op::OffsetTarget(target), &[base]) => {
                let base = self.request_value(base, environment)?;
                match self.find_binding(environment, BindingKey::OffsetTarget(target)) {
                    Some(offset) => Some(self.ir.build_add(base, offset)),
                    None => Some(base),
                }
            }
            _ => {
                let operands = self.request_values(&operands, environment)?;
                Some(self.ir.rebuild_value(value, &operands))
            }
        }
    }

    fn try_build_bind(&mut self, bind: &BindOperands, environment: EnvironmentId) -> Option<ValueId> {
        let values = self.request_values(bind.values, environment)?;
        let keys = bind.variables.iter().map(BindingKey::Variable);
        let bindings = keys.zip(values).map(|(key, value)| Binding { key, value });
        let body_environment = self.extend_environment(environment, bindings);
        self.request_value(bind.body, body_environment)
    }

    fn try_build_offset(&mut self, apply_offset: &OffsetOperands, environment: EnvironmentId) -> Option<ValueId> {
        let key = BindingKey::OffsetTarget(apply_offset.target);
        let mut offset = self.request_value(apply_offset.offset, environment)?;
        if let Some(outer_offset) = self.find_binding(environment, key) {
            offset = self.ir.build_add(outer_offset, offset);
        }
        let body_environment = self.extend_environment(environment, [Binding { key, value: offset }]);
        self.request_value(apply_offset.body, body_environment)
    }

    /// Returns the result for `value` in `environment`, or else adds it to `pending` and returns `None`.
    fn request_value(&mut self, value: ValueId, mut environment: EnvironmentId) -> Option<ValueId> {
        let dependencies = self.ir[value].dependencies;
        let (bindings, bound) = self.get_environment(environment);
        if !dependencies.intersects(bound | Dependencies::UNRESOLVED_POSITION) {
            return Some(value);
        }
        // Without the bindings that `value` ignores, more of its instances are equal.
        if !dependencies.contains(bound) {
            let is_used = |binding: &Binding| dependencies.intersects(binding.key.to_dependencies());
            let used_bindings = bindings.iter().copied().filter(is_used).collect();
            environment = self.intern_environment(used_bindings);
        }
        let instance = Instance { value, environment };
        let result = self.results.get(&instance).copied();
        if result.is_none() {
            self.pending.push(instance);
        }
        result
    }

    /// Requests all of `values`, and returns their results if none is pending.
    fn request_values(&mut self, values: &[ValueId], environment: EnvironmentId) -> Option<Operands> {
        let mut results = Operands::from_slice(values);
        let mut is_complete = true;
        // In reverse, so that the first ends on top of the stack and is built first.
        for value in results.iter_mut().rev() {
            match self.request_value(*value, environment) {
                Some(result) => *value = result,
                None => is_complete = false,
            }
        }
        is_complete.then_some(results)
    }

    fn get_environment(&self, environment: EnvironmentId) -> (&Bindings, Dependencies) {
        let entry = self.environments.get_index(environment.to_index());
        let (bindings, &dependencies) = entry.expect("environments are never removed");
        (bindings, dependencies)
    }

    fn intern_environment(&mut self, bindings: Bindings) -> EnvironmentId {
        let entry = self.environments.entry(bindings);
        let environment = EnvironmentId::from_index(entry.index());
        entry.or_insert_with_key(|bindings| bindings.iter().map(|binding| binding.key.to_dependencies()).collect());
        environment
    }

    /// Returns `outer` with `new_bindings` added, which shadow its own.
    fn extend_environment(
        &mut self,
        outer: EnvironmentId,
        new_bindings: impl IntoIterator<Item = Binding>,
    ) -> EnvironmentId {
        let (outer_bindings, _) = self.get_environment(outer);
        let mut bindings: Bindings = new_bindings.into_iter().chain(outer_bindings.iter().copied()).collect();
        // The sort is stable, so the new binding of a key comes first and is the one that is kept.
        bindings.sort_by_key(|binding| binding.key);
        bindings.dedup_by_key(|binding| binding.key);
        self.intern_environment(bindings)
    }

    fn find_binding(&self, environment: EnvironmentId, key: BindingKey) -> Option<ValueId> {
        let (bindings, _) = self.get_environment(environment);
        bindings.iter().find(|binding| binding.key == key).map(|binding| binding.value)
    }
}

#[cfg(test)]
mod tests {
    use effuse_plan::MathOp;

    use super::*;

    const U: Variable = Variable::UV[0];
    const V: Variable = Variable::UV[1];

    fn substitute_root(ir: &mut Ir, root: ValueId) -> ValueId {
        let mut roots = [root];
        substitute_positions(ir, &mut roots).unwrap();
        assert!(!ir[roots[0]].dependencies.intersects(Dependencies::UNRESOLVED_POSITION));
        roots[0]
    }

    fn build_sine(ir: &mut Ir, angle: ValueId) -> ValueId {
        ir.build_math(MathOp::Sin, &[angle])
    }

    #[test]
    fn variables_are_bound_simultaneously() {
        let ir = &mut Ir::with_capacity(0);
        let [u, v] = [U, V].map(|variable| ir.build_variable(variable));
        let difference = ir.build_sub(u, v);
        let swapped = ir.bind_variables(difference, &[(U, v), (V, u)]);
        assert_eq!(substitute_root(ir, swapped), ir.build_sub(v, u));
    }

    #[test]
    fn inner_binding_shadows_the_outer_one_and_is_evaluated_in_it() {
        let ir = &mut Ir::with_capacity(0);
        let [u, v] = [U, V].map(|variable| ir.build_variable(variable));
        let [x, y] = ir.build_pixel_position();
        let body = ir.build_sub(u, v);
        let warped_u = build_sine(ir, u);
        let inner = ir.bind_variables(body, &[(U, warped_u)]);
        let outer = ir.bind_variables(inner, &[(U, x), (V, y)]);
        let warped_x = build_sine(ir, x);
        assert_eq!(substitute_root(ir, outer), ir.build_sub(warped_x, y));
    }

    #[test]
    fn nested_offsets_add_up_and_move_only_their_target() {
        let ir = &mut Ir::with_capacity(0);
        let [x, y] = ir.build_pixel_position();
        let [target, other_target] = [0, 1].map(OffsetTargetId::from_index);
        let marked_x = ir.build_offset_target(target, x);
        let marked_y = ir.build_offset_target(other_target, y);
        let mut body = ir.build_sub(marked_x, marked_y);
        for distance in [1.0, 2.0] {
            let offset = ir.build_float(distance);
            body = ir.build_apply_offset(OffsetOperands { target, body, offset });
        }
        let shifted_x = ir.build_math_with_constant(MathOp::Add, x, 3.0);
        assert_eq!(substitute_root(ir, body), ir.build_sub(shifted_x, y));
    }

    #[test]
    fn chain_of_warps_adds_one_value_for_each_warp() {
        const WARP_COUNT: usize = 20_000;
        let ir = &mut Ir::with_capacity(0);
        let u = ir.build_variable(U);
        let warped_u = build_sine(ir, u);
        let mut chain = u;
        for _ in 0..WARP_COUNT {
            chain = ir.bind_variables(chain, &[(U, warped_u)]);
        }
        let value_count = ir.len();
        let result = substitute_root(ir, chain);
        // The first warp is `warped_u`, which exists already.
        assert_eq!(ir.len(), value_count + WARP_COUNT - 1);
        assert_eq!(ir.collect_live_values(&[result]).len(), WARP_COUNT + 1);
    }
}
