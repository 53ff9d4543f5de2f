//! Decrypts many events at once. AES works on several blocks side by side, which one event seldom fills, and a
//! host's AES has a cost for each call.

use binlogscope_decode::Header;

use super::cipher::{MariaDbCipher, TIME_FIELD, length_of, swap_time};
use crate::key::{BLOCK_BYTES, Block, Ciphertext, Mode, counter_after, xor};

/// Small enough to stay in the processor's cache.
const MOST_BYTES: usize = 96 << 10;
/// Damage wastes the rest of its batch, so the next batches start at this size and double.
const BYTES_AFTER_DAMAGE: usize = 1 << 10;

/// In the first block of the cipher's input.
const END_POSITION: std::ops::Range<usize> = 9..13;
const PADDING: [u8; BLOCK_BYTES] = [BLOCK_BYTES as u8; BLOCK_BYTES];

pub struct EventBatch {
    most_bytes: usize,
    lengths: Vec<usize>,
    /// In CBC, each event's IV and then its whole blocks. Decrypted as one text, only the IVs come out wrong.
    chain: Vec<Block>,
    /// What is XORed in: in CBC to the bytes after each event's whole blocks, in CTR to every block.
    masks: Vec<Block>,
}

impl Default for EventBatch {
    fn default() -> Self {
        Self { most_bytes: MOST_BYTES, lengths: Vec::new(), chain: Vec::new(), masks: Vec::new() }
    }
}

impl EventBatch {
    /// Takes the whole events that `bytes` starts with. [`finish`](Self::finish) must follow, on the same bytes,
    /// once what this gives has been decrypted.
    pub fn gather<'a>(
        &'a mut self,
        cipher: &'a MariaDbCipher,
        offset: u64,
        bytes: &mut [u8],
    ) -> Ciphertext<'a> {
        let Self { most_bytes, lengths, chain, masks } = self;
        lengths.clear();
        chain.clear();
        masks.clear();
        let (mut at, end) = (0, bytes.len().min(*most_bytes));
        while let Some(event) = length_of(&bytes[at..end])
            .filter(|&length| length > Header::BYTES)
            .and_then(|length| bytes[at..end].get_mut(..length))
        {
            swap_time(event);
            let (input, iv) = (&event[TIME_FIELD.end..], cipher.iv_at(offset + at as u64));
            if cipher.mode == Mode::Cbc {
                chain.push(iv);
                chain.extend_from_slice(Block::slice_as_chunks(input).0);
                masks.push(iv);
            } else {
                masks.extend(
                    (0..input.len().div_ceil(BLOCK_BYTES)).map(|step| counter_after(&iv, step as u64)),
                );
            }
            lengths.push(event.len());
            at += event.len();
        }
        let needs_padding = !chain.is_empty();
        masks.extend(needs_padding.then_some(Block::from(PADDING)));
        cipher.key.encrypt_blocks(masks);
        if let Some(&padding) = masks.last().filter(|_| needs_padding) {
            chain.extend([Block::default(), padding]);
        }
        let bytes = Block::slice_as_flattened_mut(chain);
        Ciphertext { key: &cipher.key, mode: Mode::Cbc, iv: [0; BLOCK_BYTES], bytes }
    }

    /// Makes the events plain up to any that is damaged, and gives their length.
    pub fn finish(&mut self, cipher: &MariaDbCipher, offset: u64, bytes: &mut [u8]) -> usize {
        let (mut chain, mut masks) = (&self.chain[..], &self.masks[..]);
        let (mut at, mut done) = (0, 0);
        for &length in &self.lengths {
            let event = &mut bytes[at..at + length];
            let (input, follows_sound) = (&mut event[TIME_FIELD.end..], at == done);
            at += length;
            let (whole, masked) = match cipher.mode {
                Mode::Cbc => (input.len() / BLOCK_BYTES, 1),
                Mode::Ctr => (0, input.len().div_ceil(BLOCK_BYTES)),
            };
            let plain = Block::slice_as_flattened(chain.split_off(..=whole).map_or(&[], |it| &it[1..]));
            let mask = Block::slice_as_flattened(masks.split_off(..masked).unwrap_or_default());

            let mut end_position = ((offset + at as u64) as u32).to_le_bytes();
            if plain.is_empty() {
                xor(&mut end_position, &mask[END_POSITION]);
            }
            let found = if plain.is_empty() { &input[END_POSITION] } else { &plain[END_POSITION] };
            if follows_sound && (cipher.is_relay || *found == end_position) {
                let (blocks, rest) = input.split_at_mut(plain.len());
                blocks.copy_from_slice(plain);
                xor(rest, mask);
                done = at;
            }
            swap_time(event);
        }
        self.most_bytes = if done < at { BYTES_AFTER_DAMAGE } else { MOST_BYTES.min(2 * self.most_bytes) };
        done
    }
}
