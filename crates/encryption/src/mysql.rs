//! MySQL puts a header before a whole ordinary log, and encrypts that as one stream.

use aes::Aes256;
use aes::cipher::block_padding::NoPadding;
use aes::cipher::{BlockModeDecrypt, InnerIvInit, KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek};
use binlogscope_decode::{ErrorKind, MAGIC};
use binlogscope_text::{Error, Result};
use sha2::{Digest, Sha512};

use crate::keyring::Keyring;

const ENCRYPTED_MAGIC: &[u8] = b"\xFDbin";
const VERSION: u8 = 1;

const END_TAG: u8 = 0;
const KEY_ID_TAG: u8 = 1;
const PASSWORD_TAG: u8 = 2;
const IV_TAG: u8 = 3;

pub struct MySqlCipher {
    aes: Aes256,
    /// The nonce, and then zeros for the block's number.
    first_counter: [u8; 16],
}

/// The master key's id, the file's password under that key, and the IV of the password.
fn fields(header: &[u8]) -> Option<[&[u8]; 3]> {
    let (mut rest, mut fields) = (header.strip_prefix(ENCRYPTED_MAGIC)?.strip_prefix(&[VERSION])?, [None; 3]);
    while let Some(&tag) = rest.split_off_first().filter(|&&tag| tag != END_TAG) {
        let length = match tag {
            KEY_ID_TAG => usize::from(*rest.split_off_first()?),
            PASSWORD_TAG => 32,
            IV_TAG => 16,
            _ => return None,
        };
        fields[usize::from(tag) - 1] = Some(rest.split_off(..length)?);
    }
    Some([fields[0]?, fields[1]?, fields[2]?])
}

impl MySqlCipher {
    /// A position in the log lies this far before its place in the file.
    pub const HEADER_BYTES: u64 = 512;

    /// `None` if the file that starts with `head` is not encrypted by MySQL.
    #[cold]
    pub fn of(head: &[u8], keyring: &Keyring) -> Result<Option<Self>> {
        if !head.starts_with(ENCRYPTED_MAGIC) {
            return Ok(None);
        }
        let fault = |kind: ErrorKind, message| Error::new(kind.code(), message, kind.remedy()).at(0);
        let parts = head
            .split_at_checked(Self::HEADER_BYTES as usize)
            .and_then(|(header, log)| Some((header, log.get(..MAGIC.len())?)));
        let (header, magic) =
            parts.ok_or_else(|| fault(ErrorKind::Truncated, "the file ends inside its encryption header"))?;
        let [id, password, iv] =
            fields(header).ok_or_else(|| fault(ErrorKind::BadHeader, "the encryption header is damaged"))?;
        let open = |master_key: &[u8]| {
            let mut password = password.to_vec();
            cbc::Decryptor::<Aes256>::new_from_slices(master_key, iv)
                .ok()?
                .decrypt_padded::<NoPadding>(&mut password)
                .ok()?;
            let hash = Sha512::digest(&password);
            let first_counter = [&hash[32..40], &[0; 8]].concat().try_into().ok()?;
            let cipher = Self { aes: Aes256::new_from_slice(&hash[..32]).ok()?, first_counter };
            let mut plain = Vec::new();
            cipher.decrypt(0, magic, &mut plain);
            (plain == MAGIC).then_some(cipher)
        };
        keyring.try_keys(&String::from_utf8_lossy(id), "MySQL", open).map(Some).map_err(|error| error.at(0))
    }

    /// Replaces `plain` with the log's bytes from `position` on.
    pub fn decrypt(&self, position: u64, encrypted: &[u8], plain: &mut Vec<u8>) {
        let mut stream =
            ctr::Ctr64BE::from_core(ctr::CtrCore::inner_iv_init(&self.aes, &self.first_counter.into()));
        stream.seek(position);
        plain.resize(encrypted.len(), 0);
        stream.apply_keystream_b2b(encrypted, plain);
    }
}
