//! The size of a number as PostgreSQL's `numeric`.

/// A `numeric` holds two bytes for every four decimal digits, counted outwards from the point.
const NUMERIC_HEADER_BYTES: u64 = 2;

pub(super) fn numeric_bytes(integer_digits: u32, fraction_digits: u32) -> u64 {
    NUMERIC_HEADER_BYTES + 2 * u64::from(integer_digits.div_ceil(4) + fraction_digits.div_ceil(4))
}

pub(super) fn integer_bytes(magnitude: u64) -> u64 {
    numeric_bytes(digits(magnitude), 0)
}

pub(super) fn digits(number: u64) -> u32 {
    number.checked_ilog10().map_or(0, |log| log + 1)
}
