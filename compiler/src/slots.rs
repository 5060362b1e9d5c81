//! Slots: the parameters and literals whose numbers can change without compiling again.
//!
//! The plan holds only the numbers. This table also knows their ports, and so can parse a new value for one.

use std::ops::Range;

use effuse_plan::{Parameter, Parameters};
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::port::{Literal, Port};

/// Identifies a slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SlotName {
    /// A parameter of the graph.
    Param(String),
    /// A literal on a node's input. Every use of a subgraph shares the literals inside it.
    Literal {
        /// The subgraph that defines the node, or `None` for the graph itself.
        subgraph: Option<String>,
        /// The node's name.
        node: String,
        /// The input's name.
        input: String,
    },
}

/// The slots of one compilation.
#[derive(Clone, Debug, Default)]
pub struct SlotTable {
    /// The value of each `Op::Param` at compile time.
    pub(crate) values: Vec<f64>,
    /// For each of `values`, whether the code is specialized for it.
    is_specialized: Vec<bool>,
    slots: FxHashMap<SlotName, Slot>,
}

#[derive(Clone, Debug)]
struct Slot {
    /// The index of its first number in the table's values.
    offset: usize,
    port: Port,
    /// Its value at compile time.
    literal: Literal,
}

impl Slot {
    fn get_range(&self) -> Range<usize> {
        self.offset..self.offset + self.literal.numbers.len()
    }
}

/// New numbers for the parameter values in `range`.
pub(crate) struct SlotUpdate {
    pub range: Range<usize>,
    pub numbers: Vec<f64>,
}

impl SlotTable {
    /// Returns the offset of the slot `name`, which it adds with the value `literal` if it is new.
    pub(crate) fn find_or_insert_slot(&mut self, name: SlotName, port: &Port, literal: &Literal) -> usize {
        let slot = self.slots.entry(name).or_insert_with(|| {
            let offset = self.values.len();
            self.values.extend(&literal.numbers);
            self.is_specialized.resize(self.values.len(), false);
            Slot { offset, port: port.clone(), literal: literal.clone() }
        });
        slot.offset
    }

    /// Records that the code depends on the value at `index`, so that its slot cannot change.
    pub(crate) fn mark_specialized(&mut self, index: usize) {
        self.is_specialized[index] = true;
    }

    /// Returns the offset and the compile-time value of the parameter `name`, if it is free to change.
    pub(crate) fn find_live_param(&self, name: &str) -> Option<(usize, &Literal)> {
        let slot = self.slots.get(&SlotName::Param(name.into()))?;
        self.is_live(slot).then_some((slot.offset, &slot.literal))
    }

    /// Parses `value` for the slot `name`, or its port's default for `None`.
    ///
    /// Returns `None` if there is no such slot, or if the value is invalid or needs different code.
    pub(crate) fn parse_update(&self, name: &SlotName, value: Option<&Value>) -> Option<SlotUpdate> {
        let slot = self.slots.get(name)?;
        let value = value.or_else(|| slot.port.default.as_ref()?.as_literal())?;
        let literal = Literal::parse(value, &slot.port).ok()?;
        let is_compatible =
            literal.has_same_layout(&slot.literal) && (self.is_live(slot) || literal.numbers == slot.literal.numbers);
        is_compatible.then(|| SlotUpdate { range: slot.get_range(), numbers: literal.numbers })
    }

    /// Returns the part of the table that a plan holds.
    pub(crate) fn to_parameters(&self) -> Parameters {
        let mut named = Vec::new();
        for (slot_name, slot) in &self.slots {
            if let SlotName::Param(name) = slot_name
                && self.is_live(slot)
            {
                named.push(Parameter { name: name.clone(), offset: slot.offset, length: slot.get_range().len() });
            }
        }
        named.sort_by(|left, right| left.name.cmp(&right.name));
        Parameters { values: self.values.clone(), named }
    }

    fn is_live(&self, slot: &Slot) -> bool {
        !self.is_specialized[slot.get_range()].contains(&true)
    }
}
