//! Finds the text that a JSON string can hold without escapes.

/// Whether UTF-8 text may hold a character that a JSON string escapes. Ours start with 0xC2, 0xD8 or 0xE2.
pub(super) fn may_need_escapes(text: &[u8]) -> bool {
    // Without an early exit there is no branch for each byte.
    text.iter()
        .fold(false, |found, &byte| found | matches!(byte, ..b' ' | b'"' | b'\\' | 0x7F | 0xC2 | 0xD8 | 0xE2))
}

/// Whether eight bytes are all ASCII that a JSON string holds as it is. Any other sets a byte's top bit.
#[inline(always)]
fn are_plain(bytes: [u8; 8]) -> bool {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let word = u64::from_le_bytes(bytes);
    let equal = |byte: u8| (word ^ (EACH * u64::from(byte))).wrapping_sub(EACH);
    let (control, delete) = (word.wrapping_sub(EACH * u64::from(b' ')), word.wrapping_add(EACH));
    (word | control | delete | equal(b'"') | equal(b'\\')) & (EACH * 0x80) == 0
}

/// Appends `text` if it is such ASCII, and says whether it did. It goes by words, the last overlapping the one
/// before, so that a short text needs no call.
#[inline(always)]
pub(super) fn append_if_plain(text: &[u8], out: &mut Vec<u8>) -> bool {
    let (start, end) = (out.len(), out.len() + text.len());
    let last = if let Some(&last) = text.last_chunk() {
        for &word in text.as_chunks().0 {
            if !are_plain(word) {
                out.truncate(start);
                return false;
            }
            out.extend_from_slice(&word);
        }
        out.truncate(end - last.len());
        last
    } else {
        let spaces = u64::from_le_bytes([b' '; 8]);
        text.iter().rev().fold(spaces, |word, &byte| word << 8 | u64::from(byte)).to_le_bytes()
    };
    let is_plain = are_plain(last);
    out.extend_from_slice(&last);
    out.truncate(if is_plain { end } else { start });
    is_plain
}

#[test]
fn only_plain_text_is_appended_as_it_is() {
    for length in 0..50 {
        let plain: Vec<u8> = (b'#'..).take(length).collect();
        let mut out = b"x".to_vec();
        assert!(append_if_plain(&plain, &mut out));
        assert_eq!(out[1..], plain);
        for (at, byte) in
            (0..length).flat_map(|at| [0, 0x1F, b'"', b'\\', 0x7F, 0x80, 0xFF].map(|byte| (at, byte)))
        {
            let (mut text, mut out) = (plain.clone(), b"x".to_vec());
            text[at] = byte;
            assert!(!append_if_plain(&text, &mut out) && out == b"x", "{text:?}");
        }
    }
}
