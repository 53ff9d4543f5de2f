//! Arithmetic on logged numbers, for columns that later work added to.

use std::io::Write;

use binlogscope_decode::value::{Certainty, ValueFormat};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    /// An integer or a DECIMAL of up to 38 digits.
    Exact {
        digits: i128,
        scale: u8,
    },
    Float(f64),
}

impl Number {
    pub fn of(value: &[u8], format: &ValueFormat, text: &mut Vec<u8>) -> Option<Self> {
        let scale = match *format {
            ValueFormat::Float => {
                return Some(Self::Float(f32::from_le_bytes(value.try_into().ok()?).into()));
            }
            ValueFormat::Double => return Some(Self::Float(f64::from_le_bytes(value.try_into().ok()?))),
            ValueFormat::Integer { .. } => 0,
            ValueFormat::Decimal { scale, .. } => scale,
            _ => return None,
        };
        text.clear();
        format.write(value, text).ok().filter(|&certainty| certainty == Certainty::Exact)?;
        text.retain(|&byte| byte != b'.');
        Some(Self::Exact { digits: str::from_utf8(text).ok()?.parse().ok()?, scale })
    }

    pub fn to_float(self) -> f64 {
        match self {
            Self::Exact { digits, scale } => digits as f64 / 10f64.powi(scale.into()),
            Self::Float(number) => number,
        }
    }

    /// This number, changed by as much as another was in going from `old` to `new`. It has the form of `new`.
    pub fn shifted(self, old: Self, new: Self) -> Option<Self> {
        let Self::Exact { digits, scale } = new else {
            return Some(Self::Float(self.to_float() + (new.to_float() - old.to_float())));
        };
        let digits = digits.checked_sub(old.digits_at(scale)?)?.checked_add(self.digits_at(scale)?)?;
        Some(Self::Exact { digits, scale })
    }

    /// Rounds as the server does when it shortens a DECIMAL.
    fn digits_at(self, wanted: u8) -> Option<i128> {
        let Self::Exact { digits, scale } = self else { return None };
        let factor = 10i128.checked_pow(scale.abs_diff(wanted).into())?;
        if wanted >= scale {
            digits.checked_mul(factor)
        } else {
            Some(digits.checked_add(digits.signum() * (factor / 2))? / factor)
        }
    }

    /// As a column of this format and size would store it, if it can.
    pub fn stored(self, format: &ValueFormat, bytes: usize) -> Option<Self> {
        let (digits, range) = match (self, format) {
            (Self::Float(number), ValueFormat::Float) => {
                return Some(number as f32).filter(|it| it.is_finite()).map(|it| Self::Float(it.into()));
            }
            (Self::Float(number), _) => return number.is_finite().then_some(self),
            (Self::Exact { digits, .. }, &ValueFormat::Decimal { precision, .. }) => {
                let limit = 10i128.saturating_pow(precision.into());
                (digits, 1 - limit..limit)
            }
            (Self::Exact { digits, .. }, &ValueFormat::Integer { unsigned, .. }) => {
                let half = 1i128 << (8 * bytes.clamp(1, 8) - 1);
                let least = if unsigned == Some(true) { 0 } else { -half };
                (digits, least..if unsigned == Some(false) { half } else { 2 * half })
            }
            _ => return None,
        };
        range.contains(&digits).then_some(self)
    }

    /// As SQL reads it.
    pub fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Float(number) => _ = write!(out, "{number:e}"),
            Self::Exact { digits, scale } => {
                out.extend((digits < 0).then_some(b'-'));
                let (mut buffer, scale) = (itoa::Buffer::new(), usize::from(scale));
                let text = buffer.format(digits.unsigned_abs());
                out.extend(std::iter::repeat_n(b'0', (scale + 1).saturating_sub(text.len())));
                out.extend_from_slice(text.as_bytes());
                if scale > 0 {
                    out.insert(out.len() - scale, b'.');
                }
            }
        }
    }
}

#[test]
fn a_difference_carries_over_exactly() {
    let exact = |digits, scale| Number::Exact { digits, scale };
    let text = |number: Option<Number>| {
        let mut out = Vec::new();
        number?.write(&mut out);
        String::from_utf8(out).ok()
    };
    assert_eq!(text(exact(5, 2).shifted(exact(0, 2), exact(-12, 2))).unwrap(), "-0.07");
    assert_eq!(text(exact(-1255, 3).shifted(exact(1, 0), exact(300, 2))).unwrap(), "0.74");
    assert_eq!(text(exact(i128::MAX, 0).shifted(exact(0, 0), exact(1, 0))), None);
    let tiny = |unsigned| ValueFormat::Integer { unsigned: Some(unsigned), zerofill: 0 };
    assert_eq!([-1, 255].map(|it| exact(it, 0).stored(&tiny(true), 1).is_some()), [false, true]);
    assert_eq!([-128, 128].map(|it| exact(it, 0).stored(&tiny(false), 1).is_some()), [true, false]);
}
