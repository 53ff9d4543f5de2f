use crate::cursor::Cursor;
use crate::error::{Error, Result};

/// The head of a compressed transaction. The events inside it follow as items of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Payload {
    /// Whether the data is zstd, rather than stored as it is.
    pub zstd: bool,
    /// The data's length in the file.
    pub compressed_bytes: u64,
    /// The declared length of the events inside.
    pub uncompressed_bytes: u64,
}

impl Payload {
    /// Reads the fields, which leaves `input` at the data.
    pub(crate) fn read(input: &mut Cursor) -> Result<Self> {
        const END: u64 = 0;
        const COMPRESSED_SIZE: u64 = 1;
        const ALGORITHM: u64 = 2;
        const UNCOMPRESSED_SIZE: u64 = 3;
        const ZSTD: u64 = 0;
        const STORED: u64 = 255;

        let (mut algorithm, mut compressed_bytes, mut uncompressed_bytes) = (STORED, 0, 0);
        loop {
            let field = match input.packed()? {
                END => break,
                COMPRESSED_SIZE => Some(&mut compressed_bytes),
                ALGORITHM => Some(&mut algorithm),
                UNCOMPRESSED_SIZE => Some(&mut uncompressed_bytes),
                _ => None,
            };
            let value = input.packed_bytes()?;
            if let Some(field) = field {
                *field = Cursor::new(value).packed()?;
            }
        }
        match algorithm {
            ZSTD => Ok(Self { zstd: true, compressed_bytes, uncompressed_bytes }),
            STORED => Ok(Self { zstd: false, compressed_bytes, uncompressed_bytes: compressed_bytes }),
            other => Err(Error::malformed(format!("a payload uses the unknown compression type {other}"))),
        }
    }

    /// Checks the stated size against what the event's length leaves for the data.
    pub(crate) fn check_size(self, available: usize) -> Result<Self> {
        if self.compressed_bytes != available as u64 {
            return Err(Error::malformed("a payload's size differs from its event's length"));
        }
        Ok(self)
    }
}
