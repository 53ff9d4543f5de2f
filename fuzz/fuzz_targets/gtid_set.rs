//! Two typed GTID sets, with a semicolon between them, read back as they print and obey the laws of sets.
#![no_main]

use binlogscope_decode::GtidSet;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (first, second) = input.split_once(';').unwrap_or((input, ""));
    let (Ok(first), Ok(second)) = (first.parse::<GtidSet>(), second.parse::<GtidSet>()) else { return };

    let mut union = first.clone();
    union.extend(&second);
    assert!(first.difference(&union).is_empty() && second.difference(&union).is_empty());
    assert_eq!(union.difference(&second), first.difference(&second));
    assert!(union.count() >= first.count());
    assert_eq!(union.to_string().parse::<GtidSet>().ok(), Some(union));
});
