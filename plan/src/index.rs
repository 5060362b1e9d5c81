//! Typed indices, so that an index into one table cannot be used with another.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A type that [`define_index`](crate::define_index) has defined.
pub trait TypedIndex: Copy {
    /// Wraps a position in a table.
    fn from_index(index: usize) -> Self;
    /// Returns the position in the table.
    fn to_index(self) -> usize;
}

/// Defines a newtype over `u32` that implements [`TypedIndex`] and is displayed as its number.
///
/// ```
/// effuse_plan::define_index! {
///     /// A row of a table.
///     pub struct RowId;
/// }
/// let mut rows = effuse_plan::IndexVec::<RowId, &str>::new();
/// let row = rows.push("first");
/// assert_eq!((rows[row], row.to_index()), ("first", 0));
/// ```
#[macro_export]
macro_rules! define_index {
    ($($(#[$attribute:meta])* $visibility:vis struct $name:ident;)+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility struct $name(u32);

        impl $name {
            /// Wraps a position in a table. Effuse's limits keep every table far below `u32::MAX` items.
            #[inline]
            pub const fn from_index(index: usize) -> Self {
                debug_assert!(index <= u32::MAX as usize);
                Self(index as u32)
            }

            /// Returns the position in the table.
            #[inline]
            pub const fn to_index(self) -> usize {
                self.0 as usize
            }
        }

        impl $crate::TypedIndex for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::from_index(index)
            }

            #[inline]
            fn to_index(self) -> usize {
                self.to_index()
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter) -> ::std::fmt::Result {
                ::std::fmt::Display::fmt(&self.0, formatter)
            }
        }
    )+};
}

/// A `Vec<T>` that is indexed by `I`. It dereferences to a slice, and is serialized as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct IndexVec<I, T> {
    items: Vec<T>,
    #[serde(skip)]
    index_type: PhantomData<fn(I)>,
}

impl<I: TypedIndex, T> IndexVec<I, T> {
    /// Creates an empty vector.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends `item` and returns its index.
    pub fn push(&mut self, item: T) -> I {
        let index = self.get_next_index();
        self.items.push(item);
        index
    }

    /// Returns the index that the next [`push`](Self::push) will return.
    pub fn get_next_index(&self) -> I {
        I::from_index(self.items.len())
    }

    /// Returns the item at `index`, or `None` if it is out of bounds.
    pub fn get(&self, index: I) -> Option<&T> {
        self.items.get(index.to_index())
    }

    /// Iterates over the indices in order, without borrowing the vector.
    pub fn iter_indices(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I, T> {
        (0..self.items.len()).map(I::from_index)
    }

    /// Iterates over the items in order, each with its index.
    pub fn iter_indexed(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + ExactSizeIterator {
        self.iter_indices().zip(&self.items)
    }
}

impl<I, T> Default for IndexVec<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for IndexVec<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, index_type: PhantomData }
    }
}

impl<I, T> FromIterator<T> for IndexVec<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<I, T> IntoIterator for IndexVec<I, T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

impl<'a, I, T> IntoIterator for &'a IndexVec<I, T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<I, T> std::ops::Deref for IndexVec<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<I, T> std::ops::DerefMut for IndexVec<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<I: TypedIndex, T> Index<I> for IndexVec<I, T> {
    type Output = T;

    fn index(&self, index: I) -> &T {
        &self.items[index.to_index()]
    }
}

impl<I: TypedIndex, T> IndexMut<I> for IndexVec<I, T> {
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.items[index.to_index()]
    }
}
