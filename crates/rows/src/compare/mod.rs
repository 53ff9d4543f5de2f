//! Values by their SQL types, and the server's rules for comparing them.

mod decimal;
mod json;
mod rule;
mod text;
mod time;
mod value;

pub(crate) use decimal::DIVISION_DIGITS;
pub use decimal::Decimal;
pub(crate) use json::{extract, is_plain_path, unquote};
pub(crate) use rule::{Kind, Rule};
pub(crate) use text::{as_characters, fold, is_like};
pub use time::{DateTime, parse_duration};
pub(crate) use value::{Value, address_bytes, hex_bytes, ordinal};
