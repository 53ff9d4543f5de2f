//! An AES key of any length, and the runs of bytes that are decrypted with it.

use aes::cipher::consts::U16;
use aes::cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, InnerIvInit, KeyInit, StreamCipher, StreamCipherSeek,
};
use aes::{Aes128, Aes192, Aes256};

pub(crate) const BLOCK_BYTES: usize = 16;

pub(crate) type Block = Array<u8, U16>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Cbc,
    /// The whole block counts up, big-endian.
    Ctr,
}

enum Aes {
    Bits128(Box<Aes128>),
    Bits192(Box<Aes192>),
    Bits256(Box<Aes256>),
}

pub struct Key {
    bytes: Vec<u8>,
    aes: Aes,
}

fn decrypt_with<C>(aes: &C, mode: Mode, iv: &Block, skipped: u64, bytes: &mut [u8])
where
    C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt,
{
    match mode {
        // The `cbc` crate copies each block three times, which makes opening a log a tenth slower.
        Mode::Cbc => {
            let (mut decrypted, mut before) = ([Block::default(); 64], *iv);
            for blocks in Block::slice_as_chunks_mut(bytes).0.chunks_mut(decrypted.len()) {
                let decrypted = &mut decrypted[..blocks.len()];
                let _ = aes.decrypt_blocks_b2b(blocks, decrypted);
                for (block, decrypted) in blocks.iter_mut().zip(decrypted) {
                    let plain = u128::from_ne_bytes(decrypted.0) ^ u128::from_ne_bytes(before.0);
                    before = std::mem::replace(block, plain.to_ne_bytes().into());
                }
            }
        }
        Mode::Ctr => {
            let mut stream = ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_init(aes, iv));
            stream.seek(skipped);
            stream.apply_keystream(bytes);
        }
    }
}

impl Key {
    pub(crate) fn new(bytes: &[u8]) -> Option<Self> {
        let aes = match bytes.len() {
            16 => Aes::Bits128(Aes128::new_from_slice(bytes).ok()?.into()),
            24 => Aes::Bits192(Aes192::new_from_slice(bytes).ok()?.into()),
            _ => Aes::Bits256(Aes256::new_from_slice(bytes).ok()?.into()),
        };
        Some(Self { bytes: bytes.to_vec(), aes })
    }

    /// For a host that has faster AES.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn encrypt_blocks(&self, blocks: &mut [Block]) {
        match &self.aes {
            Aes::Bits128(aes) => aes.encrypt_blocks(blocks),
            Aes::Bits192(aes) => aes.encrypt_blocks(blocks),
            Aes::Bits256(aes) => aes.encrypt_blocks(blocks),
        }
    }

    /// `skipped` bytes of the cipher's input lie before `bytes`. In CBC their first block then comes out wrong,
    /// and what is left after the whole blocks stays as it is.
    pub(crate) fn decrypt(&self, mode: Mode, iv: &Block, skipped: u64, bytes: &mut [u8]) {
        match &self.aes {
            Aes::Bits128(aes) => decrypt_with(&**aes, mode, iv, skipped, bytes),
            Aes::Bits192(aes) => decrypt_with(&**aes, mode, iv, skipped, bytes),
            Aes::Bits256(aes) => decrypt_with(&**aes, mode, iv, skipped, bytes),
        }
    }
}

/// Bytes to decrypt in place, in a form that any AES library takes. In CBC they end with a block of PKCS #7
/// padding, which need not be written back.
pub struct Ciphertext<'a> {
    pub key: &'a Key,
    pub mode: Mode,
    pub iv: [u8; BLOCK_BYTES],
    pub bytes: &'a mut [u8],
}

impl Ciphertext<'_> {
    pub fn decrypt(self) {
        self.key.decrypt(self.mode, &self.iv.into(), 0, self.bytes);
    }
}

/// The counter of CTR, so many blocks on.
pub(crate) fn counter_after(first: &Block, blocks: u64) -> Block {
    u128::from_be_bytes(first.0).wrapping_add(blocks.into()).to_be_bytes().into()
}

pub(crate) fn xor(bytes: &mut [u8], mask: &[u8]) {
    bytes.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
}
