//! Verifies many events' checksums in one go. Wasm has no carry-less multiply, and a CRC-32 from tables is
//! slower than all the rest of opening a log.
//!
//! Take an event with its first and last four bytes inverted as a polynomial. It is sound if the CRC's polynomial
//! divides it, and then so is any sequence of such events. One multiple of the CRC's polynomial has only five
//! terms, so dividing the sequence by that takes four XORs. Only the remainder, of 4,800 bytes, needs a CRC.
//! Damage is missed no more often than by one CRC over the whole sequence.

use crate::event::Header;
use crate::event::format::CHECKSUM_BYTES;

/// How far the lower terms of x³⁰⁰ + x¹⁵⁵ + x¹¹⁷ + x⁸⁹ + 1 lie behind the highest, in bytes, once it is raised to
/// the 128th power. The polynomial is from Sam Russell's "Chorba: A novel CRC32 implementation".
const DISTANCES: [usize; 4] = [16 * 145, 16 * 183, 16 * 211, 16 * 300];
const REMAINDER_BYTES: usize = DISTANCES[3];
/// Less than the least distance, so that bytes can still be inverted before a later one depends on them.
const STRETCH_BYTES: usize = 2048;
/// Stays in the processor's nearest cache.
const WINDOW_BYTES: usize = 24 << 10;

#[derive(Debug)]
pub(super) struct Checksums {
    /// The latest part of the quotient, up to `end`. It has a byte for each that was taken in.
    quotient: Vec<u8>,
    end: usize,
}

impl Checksums {
    pub fn new() -> Self {
        Self { quotient: vec![0; WINDOW_BYTES], end: REMAINDER_BYTES }
    }

    /// Takes in whole events, each with a checksum.
    pub fn add(&mut self, events: &[u8]) {
        let (mut start, mut taken) = (0, 0);
        while let Some(header) = Header::parse(&events[start..]) {
            let end = start + header.length as usize;
            for at in [start, end - CHECKSUM_BYTES] {
                while taken < at + CHECKSUM_BYTES {
                    taken += self.divide(&events[taken..]);
                }
                if let Some(word) = self.quotient[self.end - (taken - at)..].first_chunk_mut() {
                    *word = (!u32::from_le_bytes(*word)).to_le_bytes();
                }
            }
            start = end;
        }
    }

    /// Takes in the first or the last four bytes of an event that arrives in pieces.
    pub fn add_edge(&mut self, edge: [u8; CHECKSUM_BYTES]) {
        self.add_middle(&edge.map(|byte| !byte));
    }

    /// Takes in some of the bytes between those.
    pub fn add_middle(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            bytes = &bytes[self.divide(bytes)..];
        }
    }

    /// Whether every event so far agrees with its checksum.
    pub fn are_sound(&self) -> bool {
        let mut remainder = [0; REMAINDER_BYTES];
        for distance in DISTANCES {
            let latest = &self.quotient[self.end - distance..self.end];
            remainder.iter_mut().zip(latest).for_each(|(sum, byte)| *sum ^= byte);
        }
        // From this start, and with this result, the library's own two inversions cancel out.
        let mut crc = crc32fast::Hasher::new_with_initial(u32::MAX);
        crc.update(&remainder);
        crc.finalize() == u32::MAX
    }

    /// Takes in a stretch from the front of `bytes`, and returns its length.
    #[inline]
    fn divide(&mut self, bytes: &[u8]) -> usize {
        if self.end + STRETCH_BYTES > WINDOW_BYTES {
            self.quotient.copy_within(self.end - REMAINDER_BYTES..self.end, 0);
            self.end = REMAINDER_BYTES;
        }
        let length = bytes.len().min(STRETCH_BYTES);
        if let (earlier, next) = self.quotient.split_at_mut(self.end)
            && let (Some(earlier), Some(next)) = (earlier.last_chunk(), next.first_chunk_mut())
        {
            divide_stretch(&bytes[..length], earlier, next);
        }
        self.end += length;
        length
    }
}

/// Out of line, the compiler knows that these do not overlap, and uses vector instructions.
#[inline(never)]
fn divide_stretch(bytes: &[u8], earlier: &[u8; REMAINDER_BYTES], next: &mut [u8; STRETCH_BYTES]) {
    let [a, b, c, d] = DISTANCES.map(|distance| REMAINDER_BYTES - distance);
    for (at, (quotient, byte)) in next.iter_mut().zip(bytes).enumerate() {
        *quotient = byte ^ earlier[a + at] ^ earlier[b + at] ^ earlier[c + at] ^ earlier[d + at];
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn event(length: usize) -> Vec<u8> {
        let mut event: Vec<u8> = (0..length - CHECKSUM_BYTES).map(|at| (at * at + length) as u8).collect();
        event[9..13].copy_from_slice(&(length as u32).to_le_bytes());
        event.extend(crc32fast::hash(&event).to_le_bytes());
        event
    }

    fn are_sound(events: &[Vec<u8>], per_run: usize) -> bool {
        let mut checksums = Checksums::new();
        events.chunks(per_run).for_each(|run| checksums.add(&run.concat()));
        checksums.are_sound()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn sound_events_pass_and_flipped_bits_do_not(
            lengths in prop::collection::vec(prop_oneof![8 => 23..200usize, 1 => 200..40_000usize], 1..30),
            per_run in 1..30usize,
            (first, more) in (any::<Index>(), 0..3usize),
            (at, bit) in (any::<Index>(), 0..8u8),
        ) {
            let mut events: Vec<Vec<u8>> = lengths.into_iter().map(event).collect();
            prop_assert!(are_sound(&events, per_run));
            // The same fault in neighbours, as a tool leaves it that rewrites a field. Lengths are the splitter's care.
            let first = first.index(events.len());
            for event in events.iter_mut().skip(first).take(1 + more) {
                let at = at.index(event.len() - 4);
                event[if at < 9 { at } else { at + 4 }] ^= 1 << bit;
            }
            prop_assert!(!are_sound(&events, per_run));
        }
    }
}
