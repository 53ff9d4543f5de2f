//! The least that a checking decoder must do on one core: checksum every byte, and inflate every payload.
//! It trusts its input, a sound log with checksums.

use std::cell::RefCell;

use zstd_safe::{DCtx, InBuffer, OutBuffer};

const MAGIC_BYTES: usize = 4;
const HEADER_BYTES: usize = 19;
const CHECKSUM_BYTES: usize = 4;
const PAYLOAD_EVENT: u8 = 40;
/// An event's header and a payload's fields fit in this.
const HEAD_BYTES: usize = 64;

struct Floor {
    input: Vec<u8>,
    inflated: Vec<u8>,
    inflated_bytes: u64,
    checksum: crc32fast::Hasher,
    zstd: DCtx<'static>,
    /// What is left of the current event: bytes to inflate, then bytes to pass over.
    to_inflate: usize,
    to_skip: usize,
}

thread_local! {
    static FLOOR: RefCell<Floor> = RefCell::new(Floor {
        input: Vec::new(),
        inflated: vec![0; DCtx::out_size()],
        inflated_bytes: 0,
        checksum: crc32fast::Hasher::new(),
        zstd: DCtx::create(),
        to_inflate: 0,
        to_skip: MAGIC_BYTES,
    });
}

impl Floor {
    fn inflate(&mut self, bytes: &[u8]) {
        let mut input = InBuffer::around(bytes);
        let mut is_pending = !bytes.is_empty();
        while is_pending {
            let mut output = OutBuffer::around(&mut self.inflated[..]);
            self.zstd.decompress_stream(&mut output, &mut input).expect("a sound payload");
            self.inflated_bytes += output.pos() as u64;
            is_pending = input.pos() < bytes.len() || output.pos() == output.capacity();
        }
    }

    /// Gives the number of bytes used. The rest is the start of an event's head.
    fn walk(&mut self, bytes: &[u8]) -> usize {
        let mut at = 0;
        loop {
            let compressed = self.to_inflate.min(bytes.len() - at);
            self.inflate(&bytes[at..at + compressed]);
            self.to_inflate -= compressed;
            at += compressed;

            let skipped = self.to_skip.min(bytes.len() - at);
            self.to_skip -= skipped;
            at += skipped;

            let Some(head) = bytes[at..].first_chunk::<HEAD_BYTES>() else { return at };
            let length = u32::from_le_bytes([head[9], head[10], head[11], head[12]]) as usize;
            if head[4] == PAYLOAD_EVENT {
                let start = payload_start(head);
                (self.to_inflate, self.to_skip) = (length - start - CHECKSUM_BYTES, CHECKSUM_BYTES);
                at += start;
            } else {
                self.to_skip = length;
            }
        }
    }
}

/// The fields before the zstd frame are a type, a length and a value each, and end with type 0.
fn payload_start(head: &[u8]) -> usize {
    let mut at = HEADER_BYTES;
    while head[at] != 0 {
        at += 2 + usize::from(head[at + 1]);
    }
    at + 1
}

/// Where the caller is to put the next `length` bytes of the log.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    FLOOR.with_borrow_mut(|floor| {
        let start = floor.input.len();
        floor.input.resize(start + length, 0);
        floor.input[start..].as_mut_ptr()
    })
}

/// Works through what was put there, and gives the number of bytes inflated so far.
#[unsafe(no_mangle)]
pub extern "C" fn consume() -> u64 {
    FLOOR.with_borrow_mut(|floor| {
        let mut input = std::mem::take(&mut floor.input);
        let used = floor.walk(&input);
        floor.checksum.update(&input[..used]);
        input.drain(..used);
        floor.input = input;
        floor.inflated_bytes
    })
}
