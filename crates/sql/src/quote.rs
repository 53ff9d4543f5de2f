//! Quoted names and strings. Each function takes text that starts with the opening quote.

/// The length up to and with the closing quote, if there is one.
pub(crate) fn quoted_length(text: &[u8], escapes: bool) -> Option<usize> {
    let quote = text[0];
    let mut at = 1;
    loop {
        at += memchr::memchr2(quote, if escapes { b'\\' } else { quote }, text.get(at..)?)?;
        if text[at] == quote && text.get(at + 1) != Some(&quote) {
            return Some(at + 1);
        }
        at += 2;
    }
}

pub(crate) fn unquote(quoted: &[u8], escapes: bool) -> Vec<u8> {
    let mut bytes = quoted[1..quoted.len() - 1].iter().copied();
    let mut text = Vec::with_capacity(quoted.len());
    while let Some(byte) = bytes.next() {
        if byte == quoted[0] {
            text.extend(bytes.next());
        } else if byte == b'\\' && escapes {
            match bytes.next() {
                Some(b'0') => text.push(0),
                Some(b'b') => text.push(0x08),
                Some(b'n') => text.push(b'\n'),
                Some(b'r') => text.push(b'\r'),
                Some(b't') => text.push(b'\t'),
                Some(b'Z') => text.push(0x1A),
                Some(wildcard @ (b'%' | b'_')) => text.extend([b'\\', wildcard]),
                other => text.extend(other),
            }
        } else {
            text.push(byte);
        }
    }
    text
}
