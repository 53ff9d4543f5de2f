//! gzip, deflate and zstd, a bounded step at a time.

use binlogscope_decode::limits::MAX_ZSTD_WINDOW_LOG;
use binlogscope_text::{Error, format_bytes};
use flate2::bufread::GzDecoder;
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};
use serde::Serialize;
use ts_rs::TS;
use zstd_safe::{DCtx, DParameter, InBuffer, OutBuffer};

const STEP_BYTES: usize = 256 << 10;
/// Room for a gzip header with the longest extra field.
const GZIP_HEADER_BYTES: usize = 80 << 10;
const GZIP_TRAILER_BYTES: usize = 8;

/// The compression around a whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Wrapper {
    Gzip,
    Zstd,
}

impl Wrapper {
    pub(crate) fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            // pzstd starts with a skippable frame.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Compression {
    File(Wrapper),
    /// A member of a zip, with the CRC that its directory has.
    Deflate(u32),
}

/// All that is needed to go on from a place.
#[derive(Clone, Default)]
pub(super) enum Checkpoint {
    /// Before a gzip member or a zstd frame, or at the end.
    #[default]
    Between,
    Inflating(Box<InflateState>, crc32fast::Hasher),
    /// Before the trailer of a gzip member that has this CRC.
    Inflated(u32),
    Ended,
}

pub(super) struct Codec {
    compression: Compression,
    state: Checkpoint,
    /// Its state inside a frame cannot be copied.
    zstd: Option<DCtx<'static>>,
    is_in_frame: bool,
}

fn broken(cause: &str) -> Error {
    let remedy = "Fetch the backup again, or unpack it with its own program and open what comes out.";
    Error::new("badWrapper", format!("the compression around the file is broken: {cause}"), remedy)
}

fn cut_short() -> Error {
    broken("it is cut short")
}

fn zstd_fault(code: usize) -> Error {
    let name = zstd_safe::get_error_name(code);
    if !name.contains("too much memory") {
        return broken(name);
    }
    let message = format!(
        "zstd has packed the file with a window above the limit of {}",
        format_bytes(1 << MAX_ZSTD_WINDOW_LOG)
    );
    Error::new("limitExceeded", message, "Unpack it with zstd -d --long=31, and open what comes out.")
}

impl Codec {
    pub fn new(compression: Compression, state: Checkpoint) -> Self {
        Self { compression, state, zstd: None, is_in_frame: false }
    }

    pub fn checkpoint(&self) -> Option<Checkpoint> {
        (!self.is_in_frame).then(|| self.state.clone())
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state, Checkpoint::Ended)
    }

    /// The next step's input is no shorter than this, unless the file ends.
    pub fn wanted_bytes(&self) -> usize {
        match (&self.state, self.compression) {
            (Checkpoint::Between, Compression::File(Wrapper::Gzip)) => GZIP_HEADER_BYTES,
            (Checkpoint::Inflated(_), _) => GZIP_TRAILER_BYTES,
            _ => 1,
        }
    }

    /// Adds a bounded amount to `plain`, and gives how much of the input that took.
    pub fn step(&mut self, input: &[u8], plain: &mut Vec<u8>) -> Result<usize, Error> {
        let start =
            || Checkpoint::Inflating(InflateState::new_boxed(DataFormat::Raw), crc32fast::Hasher::new());
        let (next, taken) = match (&mut self.state, self.compression) {
            (Checkpoint::Ended, _) => return Ok(0),
            (_, Compression::File(Wrapper::Zstd)) => return self.step_zstd(input, plain),
            (Checkpoint::Between, Compression::Deflate(_)) => (start(), 0),
            // Tapes and block devices pad with zeros.
            (Checkpoint::Between, _) if input.iter().all(|&byte| byte == 0) => (Checkpoint::Ended, 0),
            (Checkpoint::Between, _) => {
                let decoder = GzDecoder::new(input);
                decoder.header().ok_or_else(|| broken("a gzip header is cut short or damaged"))?;
                (start(), input.len() - decoder.into_inner().len())
            }
            (Checkpoint::Inflating(state, crc), _) => {
                let before = plain.len();
                plain.resize(before + STEP_BYTES, 0);
                let result = inflate(state, input, &mut plain[before..], MZFlush::None);
                plain.truncate(before + result.bytes_written);
                crc.update(&plain[before..]);
                match result.status {
                    Ok(MZStatus::StreamEnd) => {
                        (Checkpoint::Inflated(crc.clone().finalize()), result.bytes_consumed)
                    }
                    Ok(_) | Err(MZError::Buf) if result.bytes_consumed + result.bytes_written > 0 => {
                        return Ok(result.bytes_consumed);
                    }
                    Ok(_) | Err(MZError::Buf) => return Err(cut_short()),
                    Err(_) => return Err(broken("its data is damaged")),
                }
            }
            (&mut Checkpoint::Inflated(crc), compression) => {
                let (stored, next) = match (compression, input.first_chunk()) {
                    (Compression::Deflate(stored), _) => (stored, (Checkpoint::Ended, 0)),
                    (_, Some(&[a, b, c, d, _, _, _, _])) => {
                        (u32::from_le_bytes([a, b, c, d]), (Checkpoint::Between, GZIP_TRAILER_BYTES))
                    }
                    (_, None) => return Err(cut_short()),
                };
                (stored == crc).then_some(next).ok_or_else(|| broken("it fails its checksum"))?
            }
        };
        self.state = next;
        Ok(taken)
    }

    fn step_zstd(&mut self, input: &[u8], plain: &mut Vec<u8>) -> Result<usize, Error> {
        if input.is_empty() && !self.is_in_frame {
            self.state = Checkpoint::Ended;
            return Ok(0);
        }
        let context = self.zstd.get_or_insert_with(|| {
            let mut context = DCtx::create();
            // The value is within zstd's bounds on every platform.
            let _ = context.set_parameter(DParameter::WindowLogMax(MAX_ZSTD_WINDOW_LOG));
            context
        });
        let (before, mut from) = (plain.len(), InBuffer::around(input));
        plain.resize(before + STEP_BYTES, 0);
        let mut into = OutBuffer::around(&mut plain[before..]);
        let (result, written) = (context.decompress_stream(&mut into, &mut from), into.pos());
        plain.truncate(before + written);
        self.is_in_frame = result.map_err(zstd_fault)? != 0;
        (from.pos() + written > 0).then_some(from.pos()).ok_or_else(cut_short)
    }
}
