use std::fmt;

use crate::cursor::Cursor;
use crate::error::{Error, Result};

/// The id of an XA transaction. It displays as the server logs it, which is valid in `XA COMMIT`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[expect(clippy::exhaustive_structs, reason = "released closed")]
pub struct XaId {
    /// The format id.
    pub format: i32,
    /// The global transaction id.
    pub gtrid: Vec<u8>,
    /// The branch qualifier.
    pub bqual: Vec<u8>,
}

const MAX_PART_BYTES: usize = 64;

impl XaId {
    /// Parses the spelling in logged `XA` statements: `X'78',X'',1`.
    pub fn from_statement(text: &[u8]) -> Option<Self> {
        let mut parts = std::str::from_utf8(text).ok()?.split(',');
        let mut bytes = || {
            let hex = parts.next()?.trim().strip_prefix("X'")?.strip_suffix('\'')?;
            let pairs = (0..hex.len()).step_by(2);
            pairs.map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()).collect::<Option<Vec<u8>>>()
        };
        let (gtrid, bqual) = (bytes()?, bytes()?);
        let format: i64 = parts.next()?.split_whitespace().next()?.parse().ok()?;
        Some(Self { format: format as i32, gtrid, bqual })
    }
}

impl fmt::Display for XaId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in [&self.gtrid, &self.bqual] {
            f.write_str("X'")?;
            part.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
            f.write_str("',")?;
        }
        write!(f, "{}", self.format)
    }
}

/// The event that ends the first group of an XA transaction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct XaPrepare {
    /// The transaction.
    pub id: XaId,
    /// Whether this was `XA COMMIT ... ONE PHASE`, so that no second group follows.
    pub one_phase: bool,
}

impl XaPrepare {
    pub(crate) fn parse(body: &[u8]) -> Result<Self> {
        let mut input = Cursor::new(body);
        let one_phase = input.u8()? != 0;
        let format = input.u32()? as i32;
        let (gtrid_bytes, bqual_bytes) = (input.u32()? as usize, input.u32()? as usize);
        if gtrid_bytes.max(bqual_bytes) > MAX_PART_BYTES {
            return Err(Error::malformed("an XA id is longer than XA allows"));
        }
        let (gtrid, bqual) = (input.take(gtrid_bytes)?.to_vec(), input.take(bqual_bytes)?.to_vec());
        Ok(Self { id: XaId { format, gtrid, bqual }, one_phase })
    }
}
