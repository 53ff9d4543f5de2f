//! Key files, and the ciphers of encrypted logs. Nothing here does I/O, and no type that holds a key can be printed.
//!
//! Neither server authenticates what it encrypts. So a key is tried on the start of its log, and a wrong one is
//! refused there, before anything could take its output for damage.

mod key;
mod key_file;
mod keyring;
mod mariadb;
mod mysql;
mod passphrase;

pub use key::{Ciphertext, Key, Mode};
pub use key_file::{MAX_KEY_FILE_BYTES, is_key_file};
pub use keyring::Keyring;
pub use mariadb::{EventBatch, MariaDbCipher};
pub use mysql::MySqlCipher;
