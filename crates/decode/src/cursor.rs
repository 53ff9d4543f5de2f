use crate::error::{Error, Result};

/// Reads the format's primitives from the front of a slice. Integers are little-endian.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a>(&'a [u8]);

#[cold]
pub(crate) fn too_short() -> Error {
    Error::malformed("a field runs past the end of its event")
}

#[cold]
pub(crate) fn wrong_size() -> Error {
    Error::malformed("a value does not have the size of its type")
}

#[inline]
pub(crate) fn exactly<const N: usize>(value: &[u8]) -> Result<[u8; N]> {
    value.try_into().map_err(|_| wrong_size())
}

#[inline]
pub(crate) fn bit(bitmap: &[u8], index: usize) -> bool {
    bitmap.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 != 0)
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let (head, rest) = self.0.split_at_checked(length).ok_or_else(too_short)?;
        self.0 = rest;
        Ok(head)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk().ok_or_else(too_short)?;
        self.0 = rest;
        Ok(*head)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    #[inline]
    pub fn u64(&mut self) -> Result<u64> {
        self.array().map(u64::from_le_bytes)
    }

    /// An unsigned integer of up to 8 bytes.
    #[inline]
    pub fn uint(&mut self, width: usize) -> Result<u64> {
        Ok(self.take(width)?.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    /// A big-endian unsigned integer of up to 8 bytes.
    #[inline]
    pub fn uint_be(&mut self, width: usize) -> Result<u64> {
        Ok(self.take(width)?.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    }

    /// The client protocol's length-encoded integer.
    #[inline]
    pub fn packed(&mut self) -> Result<u64> {
        match self.u8()? {
            small @ 0..=250 => Ok(small.into()),
            0xFC => self.uint(2),
            0xFD => self.uint(3),
            0xFE => self.u64(),
            _ => Err(Error::malformed("a length has an invalid first byte")),
        }
    }

    /// The integer of MySQL's serialization library: the first byte's trailing ones count the bytes after it.
    pub fn varint(&mut self) -> Result<u64> {
        let following = self.0.first().ok_or_else(too_short)?.trailing_ones() as usize;
        if following == 8 {
            self.take(1)?;
            return self.u64();
        }
        Ok(self.uint(following + 1)? >> (following + 1))
    }

    /// As [`take`](Self::take), for a length that the log states.
    #[inline]
    pub fn take_stated(&mut self, length: u64) -> Result<&'a [u8]> {
        self.take(usize::try_from(length).map_err(|_| too_short())?)
    }

    /// Bytes behind a length of `width` bytes.
    #[inline(always)]
    pub fn prefixed(&mut self, width: usize) -> Result<&'a [u8]> {
        let length = match width {
            1 => self.u8()?.into(),
            2 => self.u16()?.into(),
            _ => self.uint(width)?,
        };
        self.take_stated(length)
    }

    /// Bytes behind a [`packed`](Self::packed) length.
    pub fn packed_bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.packed()?;
        self.take_stated(length)
    }
}
