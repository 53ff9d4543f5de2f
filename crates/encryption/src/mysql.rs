//! MySQL puts a header before a whole ordinary log, and encrypts that as one stream.

use binlogscope_decode::{ErrorKind, MAGIC};
use binlogscope_text::{Error, Result};
use sha2::{Digest, Sha512};

use crate::key::{BLOCK_BYTES, Block, Ciphertext, Key, Mode, counter_after};
use crate::keyring::Keyring;

const ENCRYPTED_MAGIC: &[u8] = b"\xFDbin";
const VERSION: u8 = 1;

const END_TAG: u8 = 0;
const KEY_ID_TAG: u8 = 1;
const PASSWORD_TAG: u8 = 2;
const IV_TAG: u8 = 3;

pub struct MySqlCipher {
    key: Key,
    /// The nonce, and then zeros for the block's number.
    first_counter: Block,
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
            Key::new(master_key)?.decrypt(Mode::Cbc, iv.try_into().ok()?, 0, &mut password);
            let hash = Sha512::digest(&password);
            let first_counter = [&hash[32..40], &[0; 8]].concat()[..].try_into().ok()?;
            let (cipher, mut plain) = (Self { key: Key::new(&hash[..32])?, first_counter }, magic.to_vec());
            cipher.ciphertext(0, &mut plain).decrypt();
            (plain == MAGIC).then_some(cipher)
        };
        keyring.try_keys(&String::from_utf8_lossy(id), "MySQL", open).map(Some).map_err(|error| error.at(0))
    }

    /// For the log's bytes from `position` on. It decrypts those before the start of a block, and gives the rest.
    pub fn ciphertext<'a>(&'a self, position: u64, bytes: &'a mut [u8]) -> Ciphertext<'a> {
        let block = position.div_ceil(BLOCK_BYTES as u64);
        let (head, bytes) =
            bytes.split_at_mut(bytes.len().min((block * BLOCK_BYTES as u64 - position) as usize));
        self.key.decrypt(Mode::Ctr, &self.first_counter, position, head);
        Ciphertext { key: &self.key, mode: Mode::Ctr, iv: counter_after(&self.first_counter, block).0, bytes }
    }
}
