//! One sort for all short lists. Each use of the library's adds kilobytes to the wasm.

use std::cmp::Ordering;

#[inline(never)]
fn sort_keys(keys: &mut [(u64, usize)]) {
    keys.sort_unstable();
}

/// The smallest first. Ties keep their order.
pub fn sort_rising<T>(items: &mut Vec<T>, key: impl Fn(&T) -> u64) {
    let mut keys: Vec<_> = items.iter().map(key).zip(0..).collect();
    sort_keys(&mut keys);
    let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(keys.into_iter().filter_map(|(_, place)| unsorted[place].take()));
}

/// The largest first. Ties keep their order.
pub fn sort_falling<T>(items: &mut Vec<T>, key: impl Fn(&T) -> u64) {
    sort_rising(items, |item| !key(item));
}

/// As `sort_by`, for a list that is sorted seldom. Ties keep their order.
pub fn sort_by<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
    let places = sorted_places(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(places.into_iter().filter_map(|place| unsorted[place].take()));
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..count).collect();
    places.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    places
}
