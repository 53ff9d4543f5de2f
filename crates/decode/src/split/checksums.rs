//! Verifies many events' checksums in one go. Wasm has no carry-less multiply, and a CRC-32 from tables is
//! slower than all the rest of opening a log.
//!
//! Take an event with its first and last four bytes inverted as a polynomial. It is sound if the CRC's polynomial
//! divides it, and then so is any sequence of such events. That property survives subtracting a multiple of the
//! CRC's polynomial, and there is a multiple with only five terms. So plain XORs shorten the sequence to 4,800
//! bytes, and only these need a CRC. Damage is missed no more often than by one CRC over the whole sequence.

use crate::event::Header;
use crate::event::format::CHECKSUM_BYTES;

/// How far the lower terms of x³⁰⁰ + x¹⁵⁵ + x¹¹⁷ + x⁸⁹ + 1 lie behind the highest, in bytes, once it is raised to
/// the 128th power. The polynomial is from Sam Russell's "Chorba: A novel CRC32 implementation".
const DISTANCES: [usize; 4] = [16 * 145, 16 * 183, 16 * 211, 16 * 300];
const REMAINDER_BYTES: usize = DISTANCES[3];
/// Events are taken in by this much, which stays in the processor's nearest caches.
const STRETCH_BYTES: usize = 16 << 10;
const BLOCK_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct Checksums {
    /// Ends with the last bytes taken in.
    sequence: Vec<u8>,
}

impl Checksums {
    /// Takes in whole events, each with a checksum.
    pub fn add(&mut self, events: &[u8]) {
        let (mut start, mut taken) = (0, 0);
        while let Some(header) = Header::parse(&events[start..]) {
            let end = start + header.length as usize;
            for at in [start, end - CHECKSUM_BYTES] {
                while taken < at + CHECKSUM_BYTES {
                    taken += self.take_stretch(&events[taken..]);
                }
                let from = self.sequence.len() - (taken - at);
                if let Some(word) = self.sequence[from..].first_chunk_mut() {
                    *word = (!u32::from_le_bytes(*word)).to_le_bytes();
                }
            }
            start = end;
        }
    }

    /// Whether every event so far agrees with its checksum.
    pub fn are_sound(mut self) -> bool {
        self.shorten();
        // From this start, and with this result, the library's own two inversions cancel out.
        let mut crc = crc32fast::Hasher::new_with_initial(u32::MAX);
        crc.update(&self.sequence);
        crc.finalize() == u32::MAX
    }

    #[inline(never)]
    fn take_stretch(&mut self, bytes: &[u8]) -> usize {
        if self.sequence.len() >= REMAINDER_BYTES + STRETCH_BYTES {
            self.shorten();
        }
        let stretch = &bytes[..bytes.len().min(STRETCH_BYTES)];
        self.sequence.extend_from_slice(stretch);
        stretch.len()
    }

    fn shorten(&mut self) {
        let surplus = self.sequence.len().saturating_sub(REMAINDER_BYTES) / BLOCK_BYTES * BLOCK_BYTES;
        let (mut rest, mut left) = (&mut self.sequence[..], surplus);
        while left > 0 {
            let (lead, behind) = rest.split_at_mut(left.min(DISTANCES[0] / BLOCK_BYTES * BLOCK_BYTES));
            for distance in DISTANCES {
                subtract(&mut behind[distance - lead.len()..], lead);
            }
            (rest, left) = (behind, left - lead.len());
        }
        self.sequence.drain(..surplus);
    }
}

/// Out of line, the compiler knows that the two do not overlap, and uses vector instructions.
#[inline(never)]
fn subtract(from: &mut [u8], bytes: &[u8]) {
    for (from, block) in
        from.as_chunks_mut::<BLOCK_BYTES>().0.iter_mut().zip(bytes.as_chunks::<BLOCK_BYTES>().0)
    {
        *from = std::array::from_fn(|at| from[at] ^ block[at]);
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
        let mut checksums = Checksums::default();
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
