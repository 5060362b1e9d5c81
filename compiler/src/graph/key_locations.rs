//! Maps a path of keys in a graph back to its location in the graph's file.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use rustc_hash::FxHashMap;

use super::origin::Origin;
use super::syntax::{parse_json, strip_byte_order_mark};
use crate::diagnostic::Location;

/// The location of every key in a graph's file. Building it parses the file again, so build it only when there is a
/// diagnostic to locate.
#[derive(Debug)]
pub(crate) struct KeyLocations {
    origin: Origin,
    /// Each property, by the ID of the property that contains it and by its own key.
    properties: FxHashMap<(PropertyId, String), Property>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PropertyId(usize);

impl PropertyId {
    /// Stands for the root object, which is not a property.
    const ROOT: Self = Self(0);
}

#[derive(Debug)]
struct Property {
    id: PropertyId,
    /// The byte range of the key, and of the value unless that is an object.
    span: Range<usize>,
}

impl KeyLocations {
    /// Indexes the text of `origin`.
    pub(crate) fn new(origin: &Origin) -> Self {
        let text = strip_byte_order_mark(origin.get_text().unwrap_or_default());
        let root = parse_json(text).ok().flatten();
        let mut properties = FxHashMap::default();
        let mut property_count = 0;
        let mut pending: Vec<_> = root.iter().map(|root| (PropertyId::ROOT, root)).collect();
        while let Some((parent_id, value)) = pending.pop() {
            let Some(object) = value.as_object() else { continue };
            for property in &object.properties {
                property_count += 1;
                let id = PropertyId(property_count);
                let end = if property.value.as_object().is_some() { property.name.end() } else { property.end() };
                let key = property.name.as_str().to_owned();
                properties.insert((parent_id, key), Property { id, span: property.start()..end });
                pending.push((id, &property.value));
            }
        }
        Self { origin: origin.clone(), properties }
    }

    /// Follows `keys` from the root, and returns the location of the last key that exists. Returns `None` for a graph
    /// that was not parsed from text.
    pub(crate) fn find_location<'k>(&self, keys: impl IntoIterator<Item = &'k str>) -> Option<Location> {
        let text = strip_byte_order_mark(self.origin.get_text()?);
        let mut deepest = &Property { id: PropertyId::ROOT, span: 0..1 };
        for key in keys {
            let Some(property) = self.properties.get(&(deepest.id, key.to_owned())) else { break };
            deepest = property;
        }
        Some(Location::new(&self.origin.path, text, deepest.span.clone()))
    }
}
