//! What a change and its tuples take beside their values.

/// `ReorderBufferChange`.
pub(super) const CHANGE_BYTES: u64 = 80;
/// `HeapTupleData`, once for each tuple of a change.
pub(super) const TUPLE_BYTES: u64 = 24;
pub(super) const TUPLE_HEADER_BYTES: u64 = 23;
/// Above this, a tuple's largest values move to its TOAST table.
pub(super) const TOAST_THRESHOLD: u64 = 2032;

/// The cost of attaching a tuple to a change: see `heap_form_tuple`.
pub(super) fn tuple_cost(columns: usize, has_nulls: bool, data_bytes: u64) -> u64 {
    let bitmap = if has_nulls { columns.div_ceil(8) as u64 } else { 0 };
    TUPLE_BYTES + (TUPLE_HEADER_BYTES + bitmap).next_multiple_of(8) + data_bytes
}

pub(super) fn needs_toast(tuple_cost: u64) -> bool {
    tuple_cost > TUPLE_BYTES + TOAST_THRESHOLD
}
