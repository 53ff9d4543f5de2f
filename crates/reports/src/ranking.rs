//! One sort for all short lists. Each use of the library's adds kilobytes to the wasm.

#[inline(never)]
fn sort_keys(keys: &mut [(u64, usize)]) {
    keys.sort_unstable();
}

/// The smallest first. Ties keep their order.
pub(crate) fn sort_rising<T>(items: &mut Vec<T>, key: impl Fn(&T) -> u64) {
    let mut keys: Vec<_> = items.iter().map(key).zip(0..).collect();
    sort_keys(&mut keys);
    let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(keys.into_iter().filter_map(|(_, place)| unsorted[place].take()));
}

/// The largest first. Ties keep their order.
pub(crate) fn sort_falling<T>(items: &mut Vec<T>, key: impl Fn(&T) -> u64) {
    sort_rising(items, |item| !key(item));
}
