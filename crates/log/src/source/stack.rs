//! How to get from one of the host's files to a log's own bytes.

use std::ops::Range;
use std::rc::Rc;

use binlogscope_encryption::{Keyring, MariaDbCipher, MySqlCipher};
use binlogscope_text::Result;

use super::codec::{Compression, Wrapper};
use super::events::EncryptedEvents;
use super::unwrap::{Shelf, Wrapped};

#[derive(Clone)]
pub(super) enum Layer {
    Unwrap(Rc<Wrapped>),
    Member(Range<u64>),
    MySql(Rc<MySqlCipher>),
    MariaDb(Rc<EncryptedEvents>),
}

/// A file of the host, and the layers on it, the lowest first.
#[derive(Clone, Default)]
pub struct Stack {
    /// Its place in [`Host::files`](crate::Host::files).
    pub file: usize,
    pub(super) layers: Vec<Layer>,
    /// A few of the file's bytes and their offset. A file that no longer has them has been replaced.
    pub(crate) seal: Option<(u64, Rc<[u8]>)>,
}

impl Stack {
    pub(crate) fn new(file: usize) -> Self {
        Self { file, ..Self::default() }
    }

    fn with(&self, layer: Layer) -> Self {
        let mut stack = self.clone();
        stack.layers.push(layer);
        stack
    }

    pub(crate) fn member(&self, range: Range<u64>) -> Self {
        self.with(Layer::Member(range))
    }

    pub(crate) fn unwrapped(&self, compression: Compression, shelf: &Rc<Shelf>) -> Self {
        self.with(Layer::Unwrap(Wrapped::new(compression, !self.layers.is_empty(), shelf).into()))
    }

    /// `None` if the bytes that start with `head` are not encrypted.
    pub(crate) fn decrypted(&self, head: &[u8], keyring: &Keyring) -> Result<Option<Self>> {
        let mysql = MySqlCipher::of(head, keyring)?.map(|cipher| Layer::MySql(cipher.into()));
        let mariadb = MariaDbCipher::of(head, keyring)?
            .map(|cipher| Layer::MariaDb(EncryptedEvents::new(cipher).into()));
        Ok(mysql.or(mariadb).map(|layer| self.with(layer)))
    }

    /// Whether the host's file is the log itself.
    pub fn is_plain(&self) -> bool {
        self.layers.is_empty()
    }

    pub fn is_encrypted(&self) -> bool {
        matches!(self.layers.last(), Some(Layer::MySql(_) | Layer::MariaDb(_)))
    }

    pub(crate) fn depth(&self) -> usize {
        self.layers.len()
    }

    /// Whether any offset can be read without those before it having been read.
    pub(crate) fn reads_anywhere(&self) -> bool {
        self.layers.iter().all(|layer| matches!(layer, Layer::Member(_) | Layer::MySql(_)))
    }

    /// Whether reading at a new offset can be slow.
    pub fn is_compressed(&self) -> bool {
        self.layers.iter().any(|layer| matches!(layer, Layer::Unwrap(_)))
    }

    /// The compression around the log itself, and not around its archive.
    pub fn wrapper(&self) -> Option<Wrapper> {
        let own = self.layers.iter().rev().take_while(|layer| !matches!(layer, Layer::Member(_)));
        own.filter_map(|layer| match layer {
            Layer::Unwrap(wrapped) => Some(wrapped.compression),
            _ => None,
        })
        .find_map(
            |compression| if let Compression::File(wrapper) = compression { Some(wrapper) } else { None },
        )
    }

    /// Where an offset of the log is in the host's file, unless there is compression between them.
    pub(crate) fn file_offset(&self, offset: u64) -> Option<u64> {
        self.layers.iter().try_fold(offset, |offset, layer| match layer {
            Layer::Unwrap(_) => None,
            Layer::Member(range) => Some(offset + range.start),
            Layer::MySql(_) => Some(offset + MySqlCipher::HEADER_BYTES),
            Layer::MariaDb(_) => Some(offset),
        })
    }

    /// The log's length, if its file or member has so many bytes and is not compressed.
    pub(crate) fn log_bytes(&self, stored_bytes: u64) -> Option<u64> {
        let header =
            if let Some(Layer::MySql(_)) = self.layers.last() { MySqlCipher::HEADER_BYTES } else { 0 };
        (!self.is_compressed()).then(|| stored_bytes.saturating_sub(header))
    }
}
