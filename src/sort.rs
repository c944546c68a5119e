//! One sort for all types, since each of the standard library's takes some kilobytes of the wasm. Collecting
//! into a `BTreeSet` has one of those too, and `extend` has none.

/// A stable sort by two numbers.
pub(crate) fn sort_by<T>(items: &mut [T], key: impl Fn(&T) -> (usize, usize)) {
    if !items.is_sorted_by_key(&key) {
        items.sort_by_cached_key(key);
    }
}
