//! Interning for short lists of items that are not `Hash`.

/// Returns the index of `item` in `list`, and appends it first if it is missing.
pub(crate) fn find_or_insert_index<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    if let Some(index) = list.iter().position(|existing| *existing == item) {
        return index;
    }
    list.push(item);
    list.len() - 1
}
