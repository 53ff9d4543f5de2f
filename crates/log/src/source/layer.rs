use binlogscope_encryption::Ciphertext;
use binlogscope_text::Result;

/// The bytes that a layer is made from.
pub(super) trait Beneath {
    /// Replaces the contents of `buffer` with `length` bytes, or fewer where they end.
    async fn read(&mut self, offset: u64, length: usize, buffer: &mut Vec<u8>) -> Result<()>;

    /// As [`Host::decrypt`](crate::Host::decrypt).
    async fn decrypt(&self, text: Ciphertext<'_>);
}
