//! MariaDB's INET4, INET6 and UUID.

use super::number::push_integer;
use super::string::write_hex;
use crate::cursor::wrong_size;
use crate::error::Result;

/// The log leaves out trailing zero bytes, as it does for BINARY.
fn padded<const N: usize>(value: &[u8]) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    bytes.get_mut(..value.len()).ok_or_else(wrong_size)?.copy_from_slice(value);
    Ok(bytes)
}

fn push_lower_hex(bytes: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    write_hex(bytes, out);
    out[start..].make_ascii_lowercase();
}

pub(super) fn inet4(value: &[u8], out: &mut Vec<u8>) -> Result<()> {
    for byte in padded::<4>(value)? {
        push_integer(byte, out);
        out.push(b'.');
    }
    out.pop();
    Ok(())
}

/// Unlike RFC 5952 and the standard library, the server shortens even a single zero group to `::`.
pub(super) fn inet6(value: &[u8], out: &mut Vec<u8>) -> Result<()> {
    let bytes = padded::<16>(value)?;
    let groups = bytes.as_chunks::<2>().0;
    let zeros_from = |start: usize| groups[start..].iter().take_while(|group| **group == [0, 0]).count();
    let gap_start = (0..8).rev().max_by_key(|&start| zeros_from(start)).unwrap_or(0);
    let gap = gap_start..gap_start + zeros_from(gap_start);

    if gap == (0..6) || (gap == (0..5) && groups[5] == [0xFF, 0xFF]) {
        out.extend_from_slice(if gap.end == 6 { b"::" } else { b"::ffff:" });
        return inet4(&bytes[12..], out);
    }
    for (index, group) in groups.iter().enumerate() {
        if gap.contains(&index) {
            if index == gap.start {
                out.extend_from_slice(b"::");
            }
            continue;
        }
        if index > 0 && index != gap.end {
            out.push(b':');
        }
        let start = out.len();
        push_lower_hex(group, out);
        let zeros = out[start..start + 3].iter().take_while(|&&digit| digit == b'0').count();
        out.drain(start..start + zeros);
    }
    Ok(())
}

pub(super) fn uuid(value: &[u8], out: &mut Vec<u8>) -> Result<()> {
    let bytes = padded::<16>(value)?;
    for part in [0..4, 4..6, 6..8, 8..10, 10..16] {
        push_lower_hex(&bytes[part], out);
        out.push(b'-');
    }
    out.pop();
    Ok(())
}
