//! Any bytes in any format give UTF-8 text or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [kind, high, low, value @ ..] = input else { return };
    let formats = binlogscope_fuzz::value_formats(u16::from_be_bytes([*high, *low]));
    let mut text = Vec::new();
    if formats[usize::from(*kind) % formats.len()].write(value, &mut text).is_ok() {
        str::from_utf8(&text).expect("a value's text is UTF-8");
    }
});
