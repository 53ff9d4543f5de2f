use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

/// Appends `bytes` as UTF-8. If they are malformed it gives `None`, and may have appended a part.
pub fn append_text(encoding: &'static Encoding, mut bytes: &[u8], out: &mut Vec<u8>) -> Option<()> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut buffer = [0; 512];
    loop {
        let (result, read, written) = decoder.decode_to_utf8_without_replacement(bytes, &mut buffer, true);
        out.extend_from_slice(&buffer[..written]);
        match result {
            DecoderResult::InputEmpty => return Some(()),
            DecoderResult::OutputFull => bytes = &bytes[read..],
            DecoderResult::Malformed(..) => return None,
        }
    }
}

/// A file in UTF-8 or, with a byte order mark, in UTF-16.
pub struct TextFile(Decoder);

impl Default for TextFile {
    fn default() -> Self {
        Self(UTF_8.new_decoder())
    }
}

impl TextFile {
    /// Appends the text of the file's next bytes. No bytes end the file.
    pub fn push(&mut self, bytes: &[u8], text: &mut String) {
        text.reserve(self.0.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        _ = self.0.decode_to_string(bytes, text, bytes.is_empty());
    }
}
