//! Decrypts many small events at once. AES works on several blocks side by side, which one event seldom fills.

use aes::cipher::consts::U16;
use aes::cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt};
use binlogscope_decode::Header;

use super::cipher::{Aes, BLOCK_BYTES, LENGTH_FIELD, MariaDbCipher, Mode, TIME_FIELD, length_of};

/// Small enough to stay in the processor's cache.
const BATCH_BYTES: usize = 16 << 10;

type Block = Array<u8, U16>;

fn transform<C>(aes: &C, to_decrypt: &mut [Block], to_encrypt: &mut [Block])
where
    C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt,
{
    aes.decrypt_blocks(to_decrypt);
    aes.encrypt_blocks(to_encrypt);
}

/// The length is stored plain, and the time is encrypted in its place.
fn swap_time(event: &mut [u8]) {
    let (time, rest) = event.split_at_mut(TIME_FIELD.end);
    time.swap_with_slice(&mut rest[LENGTH_FIELD.start - TIME_FIELD.end..LENGTH_FIELD.end - TIME_FIELD.end]);
}

fn xor(bytes: &mut [u8], mask: &[u8]) {
    bytes.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
}

/// Decrypts some of the whole events that `bytes` starts with, up to any that is damaged. Gives their length.
pub fn decrypt_batch(cipher: &MariaDbCipher, offset: u64, bytes: &mut [u8]) -> usize {
    if length_of(bytes).is_none_or(|length| length > BATCH_BYTES) {
        return 0;
    }
    let mut plain = bytes[..bytes.len().min(BATCH_BYTES)].to_vec();
    let (mut events, mut end) = (Vec::new(), 0);
    let (mut blocks, mut masks) =
        (Vec::<Block>::with_capacity(BATCH_BYTES / BLOCK_BYTES), Vec::<Block>::new());
    while let Some(event) = length_of(&plain[end..]).and_then(|length| plain[end..].get_mut(..length)) {
        swap_time(event);
        let (input, iv) = (&event[TIME_FIELD.end..], cipher.iv_at(offset + end as u64));
        match cipher.mode {
            Mode::Cbc => {
                blocks.extend_from_slice(Array::slice_as_chunks(input).0);
                masks.push(iv);
            }
            Mode::Ctr => {
                let counter = |step| u128::from_be_bytes(iv.0).wrapping_add(step as u128).to_be_bytes();
                masks.extend((0..input.len().div_ceil(BLOCK_BYTES)).map(counter).map(Array));
            }
        }
        events.push(end..end + event.len());
        end += event.len();
    }
    match &cipher.aes {
        Aes::Bits128(aes) => transform(&**aes, &mut blocks, &mut masks),
        Aes::Bits192(aes) => transform(&**aes, &mut blocks, &mut masks),
        Aes::Bits256(aes) => transform(&**aes, &mut blocks, &mut masks),
    }

    let (mut blocks, mut masks, mut done) = (blocks.iter(), masks.iter(), 0);
    for place in events {
        let (event, end) = (&mut plain[place.clone()], offset + place.end as u64);
        let mut rest = &mut event[TIME_FIELD.end..];
        if let Mode::Cbc = cipher.mode {
            let (whole, mut before);
            ((whole, rest), before) =
                (Block::slice_as_chunks_mut(rest), cipher.iv_at(offset + place.start as u64));
            for (block, decrypted) in whole.iter_mut().zip(&mut blocks) {
                let stored = std::mem::replace(block, *decrypted);
                xor(block, &before);
                before = stored;
            }
            xor(rest, masks.next().map_or(&[], |mask| mask));
        } else {
            rest.chunks_mut(BLOCK_BYTES).zip(&mut masks).for_each(|(block, mask)| xor(block, mask));
        }
        swap_time(event);
        if !cipher.is_relay && Header::parse(event).is_none_or(|header| header.end_position != end as u32) {
            break;
        }
        done = place.end;
    }
    bytes[..done].copy_from_slice(&plain[..done]);
    done
}
