//! MariaDB encrypts each event after Start_encryption on its own. Only its length stays plain, and in its place.

mod batch;
mod cipher;

pub use batch::EventBatch;
pub use cipher::MariaDbCipher;
