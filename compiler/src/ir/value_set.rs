//! Dense sets and maps of values, which need no hashing.

use std::num::NonZeroU32;
use std::ops::Index;

use bit_set::BitSet;

use super::ids::ValueId;

/// A set of values, with one bit for each value up to the greatest.
#[derive(Clone, Debug, Default)]
pub(crate) struct ValueSet(BitSet<u64>);

impl ValueSet {
    pub fn contains(&self, id: ValueId) -> bool {
        self.0.contains(id.to_index())
    }

    /// Adds `id`, and returns whether it was absent.
    pub fn insert(&mut self, id: ValueId) -> bool {
        self.0.insert(id.to_index())
    }

    /// Removes `id`, and returns whether it was present.
    pub fn remove(&mut self, id: ValueId) -> bool {
        self.0.remove(id.to_index())
    }
}

impl Extend<ValueId> for ValueSet {
    fn extend<I: IntoIterator<Item = ValueId>>(&mut self, ids: I) {
        self.0.extend(ids.into_iter().map(ValueId::to_index));
    }
}

impl FromIterator<ValueId> for ValueSet {
    fn from_iter<I: IntoIterator<Item = ValueId>>(ids: I) -> Self {
        Self(ids.into_iter().map(ValueId::to_index).collect())
    }
}

/// A map from values to `T`. Besides its items, it takes four bytes for each value up to the greatest key.
#[derive(Debug)]
pub(crate) struct ValueMap<T> {
    /// For each value, the position of its item in `items`, counted from 1.
    positions: Vec<Option<NonZeroU32>>,
    items: Vec<T>,
}

impl<T> ValueMap<T> {
    fn find_item_index(&self, id: ValueId) -> Option<usize> {
        let position = (*self.positions.get(id.to_index())?)?;
        Some(position.get() as usize - 1)
    }

    pub fn contains_key(&self, id: ValueId) -> bool {
        self.find_item_index(id).is_some()
    }

    pub fn get(&self, id: ValueId) -> Option<&T> {
        self.find_item_index(id).map(|index| &self.items[index])
    }

    pub fn get_mut(&mut self, id: ValueId) -> Option<&mut T> {
        self.find_item_index(id).map(|index| &mut self.items[index])
    }

    /// Sets the item of `id`, which shadows any that it had.
    pub fn insert(&mut self, id: ValueId, item: T) {
        if self.positions.len() <= id.to_index() {
            self.positions.resize(id.to_index() + 1, None);
        }
        self.items.push(item);
        self.positions[id.to_index()] = NonZeroU32::new(self.items.len() as u32);
    }
}

impl<T> Default for ValueMap<T> {
    fn default() -> Self {
        Self { positions: Vec::new(), items: Vec::new() }
    }
}

impl<T> Index<ValueId> for ValueMap<T> {
    type Output = T;

    fn index(&self, id: ValueId) -> &T {
        self.get(id).expect("a value is visited after its operands")
    }
}
