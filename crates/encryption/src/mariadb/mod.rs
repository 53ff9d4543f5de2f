//! MariaDB encrypts each event after Start_encryption on its own. Only its length stays plain, and in its place.

mod cipher;
mod run;

pub use cipher::MariaDbCipher;
