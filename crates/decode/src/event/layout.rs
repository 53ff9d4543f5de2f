//! Where a table's values lie in its row images.

use crate::column::{Column, TypeCode, Width};
use crate::error::Result;

/// A whole image is one with every column and no NULL. Only its length prefixes have to be read to get through it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub widths: Vec<Width>,
    pub json_columns: usize,
    /// The fixed bytes before each length prefix of a whole image, and its size.
    hops: Vec<(u32, u8)>,
    /// The fixed bytes after the last hop.
    tail: u32,
    /// For each column, the hops before it and the fixed bytes after those.
    starts: Vec<(u32, u32)>,
}

#[inline(always)]
fn length_prefix(bytes: &[u8], size: u8) -> Option<usize> {
    let length = match (size, bytes) {
        (1, [a, ..]) => u32::from(*a),
        (2, [a, b, ..]) => u32::from_le_bytes([*a, *b, 0, 0]),
        (3, [a, b, c, ..]) => u32::from_le_bytes([*a, *b, *c, 0]),
        (4, [a, b, c, d, ..]) => u32::from_le_bytes([*a, *b, *c, *d]),
        _ => return None,
    };
    Some(length as usize)
}

#[inline(always)]
fn after_hops(image: &[u8], mut at: usize, hops: &[(u32, u8)]) -> Option<usize> {
    for &(fixed, size) in hops {
        at = at.checked_add(fixed as usize)?;
        let length = length_prefix(image.get(at..)?, size)?;
        at = (at + usize::from(size)).checked_add(length)?;
    }
    Some(at)
}

impl Layout {
    pub fn of(columns: &[Column]) -> Result<Self> {
        let mut layout = Self::default();
        for column in columns {
            let width = column.kind.width()?;
            layout.starts.push((layout.hops.len() as u32, layout.tail));
            match width {
                Width::Fixed(bytes) => layout.tail += u32::from(bytes),
                Width::Prefixed(size) => layout.hops.push((std::mem::take(&mut layout.tail), size)),
            }
            layout.widths.push(width);
            layout.json_columns += usize::from(column.kind.code == TypeCode::JSON);
        }
        Ok(layout)
    }

    /// The length of the image at the front of `bytes`, for one with every column. `None` if it has a NULL
    /// or does not fit.
    #[inline(always)]
    pub fn whole_image_length(&self, bytes: &[u8]) -> Option<usize> {
        let columns = self.widths.len();
        let at = columns.div_ceil(8);
        let (last, full) = bytes.get(..at)?.split_last()?;
        if last << (at * 8 - columns) != 0 || full.iter().any(|&byte| byte != 0) {
            return None;
        }
        after_hops(bytes, at, &self.hops)?.checked_add(self.tail as usize).filter(|&end| end <= bytes.len())
    }

    #[inline(always)]
    pub fn value_in_whole<'a>(&self, image: &'a [u8], column: usize) -> Option<&'a [u8]> {
        let &(hops, fixed) = self.starts.get(column)?;
        let start = after_hops(image, self.widths.len().div_ceil(8), self.hops.get(..hops as usize)?)?;
        let rest = image.get(start + fixed as usize..)?;
        match *self.widths.get(column)? {
            Width::Fixed(bytes) => rest.get(..bytes.into()),
            Width::Prefixed(size) => rest.get(size.into()..)?.get(..length_prefix(rest, size)?),
        }
    }
}
