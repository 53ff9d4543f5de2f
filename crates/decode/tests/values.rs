//! Values that no server writes. The right text of real ones is tested on recorded logs, in the export crate.

use binlogscope_decode::value::{Certainty, Charset, ValueFormat, apply_json_changes, statement_text};
use binlogscope_decode::{ColumnType, ErrorKind, TypeCode};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn show(format: &ValueFormat, value: &[u8]) -> Result<(String, Certainty), ErrorKind> {
    let mut out = Vec::new();
    let certainty = format.write(value, &mut out).map_err(|error| error.kind())?;
    Ok((String::from_utf8(out).expect("the text is UTF-8"), certainty))
}

fn string(charset: Option<Charset>, compressed: bool) -> ValueFormat {
    ValueFormat::String { charset, fixed_bytes: 0, compressed }
}

/// A small array whose `count` entries all point at one array, `inner`.
fn array_of(count: u16, inner: &[u8]) -> Vec<u8> {
    let offset = 4 + 3 * count;
    let mut body = [count, offset + inner.len() as u16].map(u16::to_le_bytes).concat();
    for _ in 0..count {
        body.push(2);
        body.extend(offset.to_le_bytes());
    }
    [&body, inner].concat()
}

fn nested(depth: usize, width: u16) -> Vec<u8> {
    let body = (1..depth).fold(array_of(0, &[]), |inner, _| array_of(width, &inner));
    [&[2], &body[..]].concat()
}

#[test]
fn what_depends_on_an_unknown_definition_is_marked() {
    use Certainty::{Ambiguous, Exact};
    let integer = ValueFormat::Integer { unsigned: None, zerofill: 0 };
    for (format, value, text, certainty) in [
        (&integer, &[0x7F][..], "127", Exact),
        (&integer, &[0xFF], "-1", Ambiguous),
        (&string(None, false), b"plain", "plain", Exact),
        (&string(None, false), "é".as_bytes(), "é", Ambiguous),
        (&string(None, false), b"\xE9", "0xE9", Ambiguous),
        (&string(None, false), b"\0a", "0x0061", Ambiguous),
        (&string(Charset::from_name("cp850"), false), b"\x82", "0x82", Ambiguous),
        (&ValueFormat::Enum(None), &[2], "2", Ambiguous),
        (&ValueFormat::Set(Some(vec!["a".into()])), &[3], "3", Ambiguous),
    ] {
        assert_eq!(show(format, value), Ok((text.to_owned(), certainty)));
    }
}

/// The characters are what MySQL 8.4 converts these codes to.
#[test]
fn text_is_the_servers_or_hex() {
    use Certainty::{Ambiguous, Exact};
    for (charset, value, text, certainty) in [
        ("big5", &b"\xA1\x45\xA2\x44"[..], "•¥", Exact),
        ("big5", b"a\xC7\x40", "0x61C740", Ambiguous),
        // The end of one character and the start of the next are no code.
        ("big5", b"\xA4\xC7\x40", "匹@", Exact),
        ("ujis", b"\xF9\xA1", "0xF9A1", Ambiguous),
        ("ujis", b"\x8F\xB0\xF9\xA4\xA2", "佺あ", Exact),
        ("eucjpms", b"\x8F\xA2\xC3", "\u{FFE4}", Exact),
        ("gb18030", b"\xFE\x59", "0xFE59", Ambiguous),
        ("latin5", b"\x80", "0x80", Ambiguous),
        ("tis620", b"\xDB", "0xDB", Ambiguous),
    ] {
        assert_eq!(
            show(&string(Charset::from_name(charset), false), value),
            Ok((text.to_owned(), certainty))
        );
    }
}

#[test]
fn a_statement_is_read_in_its_clients_charset() {
    assert_eq!(statement_text(b"caf\xE9", Some(8)), "café");
    assert_eq!(statement_text(b"caf\xE9", Some(255)), "caf\u{FFFD}");
    assert!(statement_text(b"\xA4\x40 \xC7\x40", Some(1)).starts_with("一 "));
}

#[test]
fn json_may_be_as_deep_as_the_server_allows_but_not_endless() {
    assert_eq!(show(&ValueFormat::Json, &nested(100, 1)).unwrap().0, "[".repeat(100) + &"]".repeat(100));
    assert_eq!(show(&ValueFormat::Json, &nested(5000, 1)), Err(ErrorKind::LimitExceeded));
}

#[test]
fn json_whose_members_overlap_does_not_unfold() {
    assert_eq!(show(&ValueFormat::Json, &nested(90, 2)), Err(ErrorKind::MalformedEvent));
}

#[test]
fn json_cannot_hold_a_number_that_is_not_finite() {
    for number in [f64::NAN, f64::INFINITY] {
        let document = [&[0x0B][..], &number.to_le_bytes()].concat();
        assert_eq!(show(&ValueFormat::Json, &document), Err(ErrorKind::MalformedEvent));
    }
}

#[test]
fn a_compressed_value_must_have_its_declared_size() {
    // Raw deflate of "aaaaaaaaaa".
    let value = |length| [0x89, length, 0x4B, 0x4C, 0x84, 0x01, 0x00];
    assert_eq!(show(&string(None, true), &value(10)).unwrap().0, "aaaaaaaaaa");
    assert_eq!(show(&string(None, true), &value(9)), Err(ErrorKind::BadCompression));
}

fn any_format() -> impl Strategy<Value = ValueFormat> {
    use ValueFormat as F;
    let labels = Some(vec!["a".to_owned(), "b".to_owned()]);
    let plain = vec![F::Float, F::Double, F::Bit, F::Year, F::Json, F::Vector, F::Inet4, F::Inet6, F::Uuid];
    let temporal = prop::sample::select(vec![7, 10, 11, 12, 17, 18, 19]);
    prop_oneof![
        prop::sample::select(plain),
        prop::sample::select(vec![F::Enum(labels.clone()), F::Set(labels)]),
        (any::<Option<bool>>(), 0..30_u8).prop_map(|(unsigned, zerofill)| F::Integer { unsigned, zerofill }),
        (0..20_u8, 0..20_u8).prop_map(|(precision, scale)| F::Decimal { precision, scale, zerofill: 9 }),
        (temporal, 0..8_u16).prop_map(|(code, meta)| F::Temporal(ColumnType { code: TypeCode(code), meta })),
        (0..100_u16, any::<bool>()).prop_map(|(id, packed)| string(Charset::from_collation(id), packed)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, cases: 20_000, ..Default::default() })]

    #[test]
    fn any_bytes_give_text_or_an_error(format in any_format(), value in prop::collection::vec(any::<u8>(), 0..10)) {
        if let Err(kind) = show(&format, &value) {
            prop_assert!(matches!(kind, ErrorKind::MalformedEvent | ErrorKind::BadCompression | ErrorKind::LimitExceeded));
        }
    }

    #[test]
    fn a_double_reads_back_as_itself(number in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL, scale in -20..20) {
        for number in [number, (number % 1e3).round() * 10_f64.powi(scale)] {
            let (text, _) = show(&ValueFormat::Double, &number.to_le_bytes()).unwrap();
            prop_assert_eq!(text.parse::<f64>().unwrap(), number);
        }
    }

    #[test]
    fn damaged_json_gives_json_or_an_error(edits in prop::collection::vec((0..35_usize, 0..16_u8), 1..4)) {
        let mut bytes = [&nested(4, 1)[..], b"\x01\x04$[0]\x02\x04\x01"].concat();
        for (at, byte) in edits {
            bytes[at] = byte;
        }
        let (before, diff) = bytes.split_at(26);
        let mut after = Vec::new();
        if apply_json_changes(before, diff, &mut after).is_ok()
            && let Ok((text, _)) = show(&ValueFormat::Json, &after)
        {
            prop_assert!(serde_json::from_str::<serde_json::Value>(&text).is_ok(), "{text}");
        }
    }
}
