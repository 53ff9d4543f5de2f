//! Names from a log as parts of a path.

use std::fmt::Write;

/// Most file systems allow 255.
const MAX_BYTES: usize = 200;

/// Percent-encodes all that could lead elsewhere, hide the file, or mean something in a pattern.
pub(crate) fn path_part(name: &str) -> String {
    let mut part = String::from(if name.is_empty() { "%" } else { "" });
    for (at, character) in name.char_indices() {
        let is_inside = at > 0 && at + 1 < name.len();
        if part.len() >= MAX_BYTES {
            part.push('~');
            break;
        } else if character.is_alphanumeric()
            || matches!(character, '_' | '-')
            || (character == '.' && is_inside)
        {
            part.push(character);
        } else {
            character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(part, "%{byte:02X}"));
        }
    }
    part
}

#[test]
fn no_name_leads_outside_its_folder() {
    let names = ["orders", "заказы", "..", "../x", "a\\b:c", "", "*", "%2E", "a.b", "\0"];
    let parts = ["orders", "заказы", "%2E%2E", "%2E.%2Fx", "a%5Cb%3Ac", "%", "%2A", "%252E", "a.b", "%00"];
    assert_eq!(names.map(path_part), parts);
    assert!(path_part(&"→".repeat(64)).len() < 220);
}
