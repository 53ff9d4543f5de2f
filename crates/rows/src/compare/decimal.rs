//! Exact numbers: integers, and DECIMAL with all its 65 digits.

use std::cmp::Ordering;
use std::fmt;

use binlogscope_schema::expression::Arithmetic;
use ethnum::I256;

#[derive(Clone, Copy, Debug, Default)]
pub struct Decimal {
    units: I256,
    /// How many of the digits of `units` lie after the point.
    scale: u32,
}

/// The server keeps digits in groups of so many.
const GROUP: u32 = 9;
/// Its `div_precision_increment`.
pub(crate) const DIVISION_DIGITS: u32 = 4;

#[inline(never)]
fn shifted(units: I256, digits: u32) -> Option<I256> {
    if let (Ok(small), ..=18) = (i64::try_from(units), digits) {
        return Some((i128::from(small) * i128::from(10i64.pow(digits))).into());
    }
    (0..digits).try_fold(units, |units, _| units.checked_mul(I256::new(10)))
}

impl From<i128> for Decimal {
    fn from(number: i128) -> Self {
        Self { units: number.into(), scale: 0 }
    }
}

impl Decimal {
    pub(crate) fn new(units: i128, scale: u8) -> Self {
        Self { units: units.into(), scale: scale.into() }
    }

    /// Digits with a sign and a point, and no exponent.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
        let point = digits.iter().position(|&byte| byte == b'.');
        let (whole, fraction) = point.map_or((digits, &[][..]), |at| (&digits[..at], &digits[at + 1..]));
        let mut units = None;
        for part in whole.chunks(GROUP as usize).chain(fraction.chunks(GROUP as usize)) {
            let digit =
                |sum: u32, byte: &u8| byte.is_ascii_digit().then(|| sum * 10 + u32::from(byte - b'0'));
            let earlier = units.map_or(Some(I256::ZERO), |units| shifted(units, part.len() as u32))?;
            units = Some(earlier.checked_add(part.iter().try_fold(0, digit)?.into())?);
        }
        Some(Self {
            units: if text.starts_with(b"-") { -units? } else { units? },
            scale: fraction.len() as u32,
        })
    }

    /// Its digits without the point, if it has no more than `scale` after it that count.
    pub fn units_at(self, scale: u32) -> Option<I256> {
        let number = if self.scale > scale { self.shortest() } else { self };
        shifted(number.units, scale.checked_sub(number.scale)?)
    }

    pub(crate) fn whole(self) -> Option<i128> {
        self.units_at(0)?.try_into().ok()
    }

    fn shortest(mut self) -> Self {
        while self.scale > 0 && self.units % 10 == 0 {
            (self.units, self.scale) = (self.units / 10, self.scale - 1);
        }
        self
    }

    /// To at most so many digits after the point. A half goes away from zero.
    pub(crate) fn rounded(mut self, scale: u32) -> Self {
        while self.scale > scale {
            let carry = if self.scale == scale + 1 { self.units % 10 / 5 } else { I256::ZERO };
            (self.units, self.scale) = (self.units / 10 + carry, self.scale - 1);
        }
        self
    }

    /// Whether a DECIMAL of these sizes can hold it.
    pub(crate) fn fits(self, precision: u8, scale: u8) -> bool {
        let limit = shifted(I256::ONE, precision.into());
        self.units_at(scale.into()).zip(limit).is_some_and(|(units, limit)| -limit < units && units < limit)
    }

    pub(crate) fn scale(self) -> u32 {
        self.scale
    }

    pub(crate) fn is_zero(self) -> bool {
        self.units == 0
    }

    pub(crate) fn to_double(self) -> f64 {
        // Both are then exact as doubles, so that the division rounds as parsing would.
        match i64::try_from(self.units) {
            Ok(units) if units.unsigned_abs() < 1 << 53 && self.scale <= 18 => {
                units as f64 / 10u64.pow(self.scale) as f64
            }
            _ => self.to_string().parse().unwrap_or(f64::NAN),
        }
    }

    pub(crate) fn compare(self, other: Self) -> Ordering {
        match self.scale.cmp(&other.scale) {
            Ordering::Equal => self.units.cmp(&other.units),
            Ordering::Greater => other.compare(self).reverse(),
            Ordering::Less => match shifted(self.units, other.scale - self.scale) {
                Some(units) => units.cmp(&other.units),
                None => self.units.cmp(&I256::ZERO),
            },
        }
    }

    /// Appends bytes that are the same for equal numbers.
    pub(crate) fn write_key(self, out: &mut Vec<u8>) {
        let Self { units, scale } = self.shortest();
        match i64::try_from(units) {
            Ok(small) => out.extend(small.to_le_bytes()),
            Err(_) => out.extend(units.to_le_bytes()),
        }
        out.extend(scale.to_le_bytes());
    }

    /// `None` past 76 digits, and for a division by zero.
    pub(crate) fn compute(self, operation: Arithmetic, other: Self) -> Option<Self> {
        let scale = self.scale.max(other.scale);
        let aligned = || self.units_at(scale).zip(other.units_at(scale));
        let (units, scale) = match operation {
            Arithmetic::Add => (aligned().and_then(|(a, b)| a.checked_add(b))?, scale),
            Arithmetic::Subtract => (aligned().and_then(|(a, b)| a.checked_sub(b))?, scale),
            Arithmetic::Quotient => (aligned().and_then(|(a, b)| a.checked_div(b))?, 0),
            Arithmetic::Remainder => (aligned().and_then(|(a, b)| a.checked_rem(b))?, scale),
            Arithmetic::Multiply => {
                (self.units.checked_mul(other.units)?, self.scale.checked_add(other.scale)?)
            }
            // The server computes whole groups of digits, and cuts off the rest.
            Arithmetic::Divide => {
                let grouped = self.scale.next_multiple_of(GROUP) + other.scale.next_multiple_of(GROUP);
                let scale = grouped.max(self.scale + other.scale + DIVISION_DIGITS).next_multiple_of(GROUP);
                (shifted(self.units, scale + other.scale - self.scale)?.checked_div(other.units)?, scale)
            }
        };
        (scale <= u8::MAX.into()).then_some(Self { units, scale })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.units.unsigned_abs().to_string();
        let digits = "0".repeat((self.scale as usize + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - self.scale as usize);
        let (sign, point) = (if self.units < 0 { "-" } else { "" }, if self.scale > 0 { "." } else { "" });
        write!(f, "{sign}{whole}{point}{fraction}")
    }
}
