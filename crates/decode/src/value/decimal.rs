//! DECIMAL: groups of nine digits in four big-endian bytes, with a shorter group at each end.
//! The first bit is set for a positive number, and a negative one has all its bits inverted.

use super::number::{big_endian, push_digits, push_unsigned};
use crate::cursor::wrong_size;
use crate::error::{Error, Result};

/// By the number of digits in a group.
const BYTES: [usize; 10] = [0, 1, 1, 2, 2, 3, 3, 4, 4, 4];
const LIMITS: [u64; 10] =
    [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];

struct Groups<'a> {
    bytes: &'a [u8],
    negative: bool,
    first: bool,
}

impl Groups<'_> {
    #[inline(always)]
    fn take(&mut self, digits: u8) -> Result<u32> {
        let size = BYTES[usize::from(digits)];
        let (group, rest) = self.bytes.split_at_checked(size).ok_or_else(wrong_size)?;
        self.bytes = rest;
        let mut number = big_endian(group);
        if std::mem::take(&mut self.first) {
            number ^= 1 << (8 * size - 1);
        }
        if self.negative {
            number ^= (1 << (8 * size)) - 1;
        }
        if number >= LIMITS[usize::from(digits)] {
            return Err(Error::malformed("a DECIMAL value has a group of too many digits"));
        }
        Ok(number as u32)
    }
}

#[inline(never)]
pub(super) fn write(value: &[u8], precision: u8, scale: u8, out: &mut Vec<u8>) -> Result<()> {
    let mut whole = precision.checked_sub(scale).ok_or_else(wrong_size)?;
    let negative = value.first().ok_or_else(wrong_size)? & 0x80 == 0;
    let mut groups = Groups { bytes: value, negative, first: true };
    if negative {
        out.push(b'-');
    }

    let start = out.len();
    while whole > 0 {
        let digits = (whole - 1) % 9 + 1;
        whole -= digits;
        let group = groups.take(digits)?;
        if out.len() > start {
            push_digits(group, 9, out);
        } else if group > 0 {
            push_unsigned(group.into(), out);
        }
    }
    if out.len() == start {
        out.push(b'0');
    }

    if scale > 0 {
        out.push(b'.');
    }
    let mut fraction = scale;
    while fraction > 0 {
        let digits = fraction.min(9);
        fraction -= digits;
        push_digits(groups.take(digits)?, digits.into(), out);
    }
    if groups.bytes.is_empty() { Ok(()) } else { Err(wrong_size()) }
}

/// The digits of each group, for a value of eight bytes at most. Some are 0.
#[inline(always)]
fn short_groups(precision: u8, scale: u8) -> Option<[usize; 6]> {
    let whole = precision.checked_sub(scale).filter(|_| precision <= 18)?;
    let nines = |digits: u8| [if digits >= 9 { 9 } else { 0 }, if digits >= 18 { 9 } else { 0 }];
    let ([a, b], [c, d]) = (nines(whole), nines(scale));
    Some([whole % 9, a, b, c, d, scale % 9].map(usize::from))
}

/// The digits without the point. `None` past eight bytes, which hold about 18, and for a value that is not sound.
#[doc(hidden)]
#[inline]
pub fn decimal_units(value: &[u8], precision: u8, scale: u8) -> Option<i64> {
    let negative = value.first()? & 0x80 == 0;
    let mut left = 8 * Some(value.len()).filter(|&bytes| bytes <= 8)?;
    let (stored, mut units) =
        (big_endian(value) ^ (1 << (left - 1)) ^ if negative { u64::MAX } else { 0 }, 0);
    for digits in short_groups(precision, scale)? {
        if digits > 0 {
            left = left.checked_sub(8 * BYTES[digits])?;
            let group =
                Some(stored >> left & ((1 << (8 * BYTES[digits])) - 1)).filter(|&it| it < LIMITS[digits])?;
            units = units * LIMITS[digits] + group;
        }
    }
    (left == 0).then_some(if negative { -(units as i64) } else { units as i64 })
}

/// A number that rises with the value, and is quicker to get than its digits. `None` past eight bytes.
#[doc(hidden)]
#[inline(always)]
pub fn decimal_rank(value: &[u8]) -> Option<i64> {
    let zero = 1u64 << (8 * Some(value.len()).filter(|bytes| (1..=8).contains(bytes))? - 1);
    let rank = big_endian(value).wrapping_sub(zero) as i64;
    // A negative zero is zero.
    Some(rank + i64::from(rank < 0))
}

/// The [`decimal_rank`] of the value with these digits, if the type has it.
#[doc(hidden)]
#[cold]
pub fn decimal_rank_of(units: i64, precision: u8, scale: u8) -> Option<i64> {
    let (mut rest, mut rank, mut bits) = (units.unsigned_abs(), 0u128, 0);
    for digits in short_groups(precision, scale)?.into_iter().rev() {
        rank |= u128::from(rest % LIMITS[digits]) << bits;
        (rest, bits) = (rest / LIMITS[digits], bits + 8 * BYTES[digits]);
    }
    (rest == 0 && bits <= 64).then(|| units.signum() * rank as i64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_negative_zero_has_the_rank_of_zero() {
        assert_eq!([[0x7F, 0xFF], [0x80, 0]].map(|value| decimal_rank(&value)), [Some(0); 2]);
    }

    #[test]
    fn a_number_past_the_type_has_no_rank() {
        assert_eq!([9999, 10_000].map(|units| decimal_rank_of(units, 4, 2)), [Some(99 << 8 | 99), None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn ranks_are_in_the_order_of_the_values(precision in 1..=16u8, scale in 0..=16u8, pair in any::<[i64; 2]>()) {
            let (scale, pair) = (scale.min(precision), pair.map(|units| units % 10i64.pow(precision.into())));
            let length: usize = short_groups(precision, scale).unwrap().iter().map(|&digits| BYTES[digits]).sum();
            let ranks = pair.map(|units| decimal_rank_of(units, precision, scale).unwrap());
            prop_assert_eq!(ranks[0].cmp(&ranks[1]), pair[0].cmp(&pair[1]));

            let stored = (ranks[0] - i64::from(ranks[0] < 0)) as u64 ^ 1 << (8 * length - 1);
            let value = &stored.to_be_bytes()[8 - length..];
            prop_assert_eq!(decimal_units(value, precision, scale), Some(pair[0]));
            prop_assert_eq!(decimal_rank(value), Some(ranks[0]));
        }
    }
}
