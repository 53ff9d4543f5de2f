//! What a value that someone typed can mean in a column.

use binlogscope_decode::TypeCode;
use binlogscope_decode::value::{Charset, ValueFormat};
use binlogscope_schema::DescribedColumn;

use crate::compare::{Decimal, Kind, Rule, Value, address_bytes, hex_bytes};

pub(crate) fn doubt_collation(column: &DescribedColumn) -> Option<String> {
    let is_text =
        matches!(column.format, ValueFormat::String { .. }) && Kind::of(column).collation().is_some();
    (is_text && column.collation.is_approximate).then(|| {
        let rule = if column.collation.keeps_case { "" } else { ", so that letter case does not count" };
        format!("the collation of {} is not known here, and a near one is used{rule}", column.name)
    })
}

/// A cell as its readings are compared with it. Without their labels, an ENUM and a SET are their number.
pub(super) fn comparable<'a>(value: Value<'a>, rule: Rule) -> Value<'a> {
    match value {
        Value::Label(None, number) => Value::Exact(i128::from(number).into()),
        Value::Json(text) => Value::Text(text),
        bytes @ Value::Bytes(_) => bytes,
        other => rule.convert(other),
    }
}

/// As [`Kind::rule`], but a JSON document is sought as the text that is shown for it.
pub(super) fn rule_of(column: &DescribedColumn) -> Rule {
    Some(Kind::of(column)).filter(|kind| *kind != Kind::Json).unwrap_or(Kind::Text(None)).rule()
}

fn integer(text: &str, code: TypeCode, unsigned: Option<bool>) -> Option<i128> {
    let bits = match code {
        TypeCode::TINY => 8,
        TypeCode::SHORT => 16,
        TypeCode::INT24 => 24,
        TypeCode::LONG => 32,
        _ => 64,
    };
    let (number, half) = (Decimal::parse(text.as_bytes())?.whole()?, 1i128 << (bits - 1));
    let range =
        if unsigned == Some(true) { 0 } else { -half }..if unsigned == Some(false) { half } else { 2 * half };
    // A cell whose sign is not known is read as signed.
    range
        .contains(&number)
        .then(|| if unsigned.is_none() && number >= half { number - 2 * half } else { number })
}

/// The bytes that `0x1F` or a UUID can stand for. `UUID_TO_BIN` can swap the parts of the time.
fn spelled_bytes(text: &str) -> Vec<Vec<u8>> {
    if let Some(hex) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        return hex_bytes(hex).into_iter().collect();
    }
    let Some(uuid) = hex_bytes(text).filter(|bytes| bytes.len() == 16) else { return Vec::new() };
    let swapped = [&uuid[6..8], &uuid[4..6], &uuid[..4], &uuid[8..]].concat();
    [Some(uuid), text.contains('-').then_some(swapped)].into_iter().flatten().collect()
}

/// The cells that the text can be, each as [`comparable`] gives it. There are none if the column cannot hold it.
/// White space around a pasted value may or may not be meant.
pub(super) fn readings(typed: &str, column: &DescribedColumn) -> Vec<Value<'static>> {
    use ValueFormat as F;
    let (text, rule) = (typed.trim(), rule_of(column));
    let number = || Decimal::parse(text.as_bytes());
    let spellings = || [Some(typed), (text != typed).then_some(text)].into_iter().flatten();
    let texts = || spellings().map(|text| Value::Text(text.to_owned().into()));
    let cell = |bytes: Vec<u8>| Value::read(&bytes, column, &mut Vec::new()).ok().map(|it| it.0.into_owned());
    let one = match column.format {
        F::Integer { unsigned, .. } => {
            integer(text, column.kind.code, unsigned).map(|it| Value::Exact(it.into()))
        }
        F::Decimal { precision, scale, .. } => {
            number().filter(|it| it.fits(precision, scale)).map(Value::Exact)
        }
        F::Bit | F::Year | F::Enum(None) | F::Set(None) => {
            number().filter(|it| it.whole().is_some()).map(Value::Exact)
        }
        F::Float => text.parse::<f32>().ok().filter(|it| it.is_finite()).map(|it| Value::Double(it.into())),
        F::Double => Value::of_number(text).map(|number| rule.convert(number)),
        F::Inet4 | F::Inet6 | F::Uuid => address_bytes(text).and_then(cell),
        F::Enum(Some(ref labels)) => {
            let is_label = |value: &Value| {
                let equals =
                    |label| rule.compare(value, &Value::Text(label), false).is_some_and(|it| it.is_eq());
                labels.iter().map(String::as_str).chain([""]).any(|label| equals(label.into()))
            };
            return texts().filter(is_label).collect();
        }
        F::String { charset: Some(Charset::BINARY), compressed: false, .. } | F::Geometry => {
            return spelled_bytes(text)
                .into_iter()
                .chain(spellings().map(Vec::from))
                .filter_map(cell)
                .collect();
        }
        F::String { charset: Some(Charset::BINARY), .. } => {
            let all = spelled_bytes(text).into_iter().chain(spellings().map(Vec::from));
            return all.map(|bytes| Value::Bytes(bytes.into())).collect();
        }
        // It may be binary, or in a set that is shown as hex. The log drops the zeros at the end of BINARY.
        F::String { charset, fixed_bytes, compressed: false }
            if charset.is_none() || text.starts_with("0x") =>
        {
            let logged = |mut bytes: Vec<u8>| {
                while fixed_bytes > 0 && bytes.pop_if(|last| *last == 0).is_some() {}
                cell(bytes).filter(|value| charset.is_none() || matches!(value, Value::Bytes(_)))
            };
            return texts().chain(spelled_bytes(text).into_iter().filter_map(logged)).collect();
        }
        F::Temporal(_) => Some(rule.convert(Value::Text(text.to_owned().into()))),
        _ => return texts().collect(),
    };
    one.into_iter().filter(|value| !matches!(value, Value::Unknown)).collect()
}
