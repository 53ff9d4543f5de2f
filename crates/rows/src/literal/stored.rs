use std::borrow::Cow;

use binlogscope_decode::Error;
use binlogscope_decode::value::{Charset, inflate_column};

/// A string's bytes as the column returns them: inflated, and with BINARY's padding.
pub(super) fn stored(
    value: &[u8],
    charset: Option<Charset>,
    fixed_bytes: u16,
    compressed: bool,
) -> Result<Cow<'_, [u8]>, Error> {
    let mut bytes = if compressed { inflate_column(value)? } else { Cow::Borrowed(value) };
    if charset == Some(Charset::BINARY) && bytes.len() < fixed_bytes.into() {
        bytes.to_mut().resize(fixed_bytes.into(), 0);
    }
    Ok(bytes)
}
