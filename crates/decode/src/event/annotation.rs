//! The statement that the rows events after a `Rows_query` or `Annotate_rows` event belong to.

use super::format::Format;
use super::header::EventType;
use super::rows::Rows;
use crate::limits::KEPT_STATEMENT_BYTES;

/// The length byte of `Rows_query` cannot hold a long statement's length, so the text runs to the end.
pub(crate) fn annotation_text(kind: EventType, body: &[u8]) -> &[u8] {
    body.get(usize::from(kind == EventType::ROWS_QUERY)..).unwrap_or_default()
}

/// Whether this is the last rows event of its statement.
pub(crate) fn ends_statement(kind: EventType, body: &[u8], format: Format) -> bool {
    let flags = body.get(usize::from(format.table_id_bytes));
    kind.operation().is_some() && flags.is_some_and(|&low| u16::from(low) & Rows::STATEMENT_END != 0)
}

/// The start of a statement's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatementStart<'a> {
    /// At most [`KEPT_STATEMENT_BYTES`], in the client's character set.
    pub text: &'a [u8],
    /// Whether the statement is longer.
    pub is_cut: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Annotation {
    /// With a byte more than is shown, if there is one.
    text: Vec<u8>,
    has_ended: bool,
}

impl Annotation {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.text.clear();
    }

    /// A session can stop annotating in the middle of a transaction, so a text ends with its last rows event.
    pub fn learn(&mut self, kind: EventType, body: &[u8], format: Format) {
        if kind.annotates_rows() {
            let text = annotation_text(kind, body);
            self.clear();
            self.text.extend_from_slice(&text[..text.len().min(KEPT_STATEMENT_BYTES + 1)]);
        } else if self.has_ended {
            self.clear();
        }
        self.has_ended = ends_statement(kind, body, format);
    }

    pub fn start(&self) -> Option<StatementStart<'_>> {
        let (text, rest) = self.text.split_at(self.text.len().min(KEPT_STATEMENT_BYTES));
        (!text.is_empty()).then_some(StatementStart { text, is_cut: !rest.is_empty() })
    }
}
