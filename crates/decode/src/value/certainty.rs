/// Whether a written value is certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "released closed")]
pub enum Certainty {
    /// The text is what the server shows.
    Exact,
    /// The server's text depends on a signedness, character set or label that is not known.
    Ambiguous,
}
