//! A text file that stands in for an argument.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use binlogscope_text::{Error, Result};

/// Far above a million keys or GTID ranges.
const MAX_BYTES: u64 = 256 << 20;

/// UTF-8 or, with a byte order mark, UTF-16.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Error::unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::new(
            "limitExceeded",
            "the file is over 256 MiB",
            "Check that it is the right one.",
        ));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(Error::bad_request("the file is not UTF-8", "Save it as UTF-8."));
    }
    Ok(text.into_owned())
}
