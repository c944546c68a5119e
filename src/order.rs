//! One sort for every type. The standard library's is compiled again for each use, at 6 KB of wasm a time.

use std::cmp::Ordering;

/// A stable sort.
pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

pub(crate) fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted_places(items.len(), &|one, other| compare(&items[one], &items[other]));
    for start in 0..items.len() {
        // Each cycle of the permutation is followed once. A place that has its item names itself.
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            items.swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&one, &other| compare(one, other));
    places
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn sorts_as_the_standard_library_does(mut items: Vec<(u8, u8)>) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0 % 8);
        sort_by_key(&mut items, |item| item.0 % 8);
        proptest::prop_assert_eq!(items, expected);
    }
}
