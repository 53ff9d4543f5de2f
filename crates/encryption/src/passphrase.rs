//! MariaDB's key file under a passphrase, which is the output of `openssl enc -aes-256-cbc`.

use aes::Aes256;
use aes::cipher::block_padding::Pkcs7;
use aes::cipher::{BlockModeDecrypt, KeyIvInit};
use pbkdf2::hmac::EagerHash;
use sha1::Sha1;
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512};

pub(crate) const SALTED: &[u8] = b"Salted__";
const SALT_BYTES: usize = 8;

/// OpenSSL's default. The file does not record it.
const PBKDF2_ROUNDS: u32 = 10_000;

/// The key and then the IV.
type Derived = [u8; 48];
type Derivation = fn(&[u8], &[u8]) -> Derived;

fn chained<D: Digest>(passphrase: &[u8], salt: &[u8]) -> Derived {
    let (mut bytes, mut last) = (Vec::new(), Vec::new());
    loop {
        last = D::digest([&last, passphrase, salt].concat()).to_vec();
        bytes.extend(&last);
        if let Some(&derived) = bytes.first_chunk() {
            return derived;
        }
    }
}

fn stretched<D: EagerHash>(passphrase: &[u8], salt: &[u8]) -> Derived {
    pbkdf2::pbkdf2_hmac_array::<D, 48>(passphrase, salt, PBKDF2_ROUNDS)
}

/// Before 12.0 the server knows only the first.
const DERIVATIONS: [Derivation; 7] = [
    chained::<Sha1>,
    chained::<Sha256>,
    chained::<Sha512>,
    chained::<Sha224>,
    chained::<Sha384>,
    stretched::<Sha256>,
    stretched::<Sha512>,
];

/// Whether the file has a salt and whole blocks.
pub(crate) fn is_whole(file: &[u8]) -> bool {
    file.len() > SALTED.len() + SALT_BYTES && file.len().is_multiple_of(16)
}

/// Each text that the file may hold. The padding of a wrong one is right by chance once in 256 times.
pub(crate) fn unlocked<'a>(file: &'a [u8], passphrase: &'a [u8]) -> impl Iterator<Item = Vec<u8>> + 'a {
    DERIVATIONS.into_iter().filter_map(move |derive| {
        let (salt, encrypted) = file.strip_prefix(SALTED)?.split_at_checked(SALT_BYTES)?;
        let (derived, mut text) = (derive(passphrase, salt), encrypted.to_vec());
        let cipher = cbc::Decryptor::<Aes256>::new_from_slices(&derived[..32], &derived[32..]).ok()?;
        Some(cipher.decrypt_padded::<Pkcs7>(&mut text).ok()?.to_vec())
    })
}
