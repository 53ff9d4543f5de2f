use std::ops::Range;

use crate::error::Error;
use crate::event::{Format, Header};

/// What a [`Splitter`](super::Splitter) found in one chunk, for a [`Reader`](crate::pipeline::Reader) to work
/// through. It refers to the chunk rather than copying it, and holds only events that straddled chunks.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Batch {
    pub(crate) steps: Vec<Step>,
    pub(crate) carried: Vec<Carried>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Carried(#[cfg_attr(feature = "serde", serde(with = "serde_bytes"))] pub Vec<u8>);

/// Bytes of the chunk, or of one of the batch's carried buffers.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Span {
    pub carried: Option<u32>,
    pub range: Range<usize>,
}

/// Whole events that follow each other.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Run {
    pub span: Span,
    pub offset: u64,
    pub grouped: bool,
    /// Whether the splitter has already had to check their checksums.
    pub verified: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Step {
    /// Makes the reader forget whatever it was in the middle of.
    Reset,
    Format(Format),
    Begin {
        number: u64,
        offset: u64,
    },
    /// Continues a group that began in an earlier batch.
    Resume {
        number: u64,
        offset: u64,
    },
    /// A GTID event or table map of the resumed group, without its checksum.
    Recall(Span),
    Events(Run),
    /// The header and fields of a payload whose data follows in pieces.
    PayloadHead {
        span: Span,
        offset: u64,
    },
    PayloadData(Span),
    /// The payload has passed its checksum.
    PayloadEnd,
    End,
    Damage(Error),
}

impl Batch {
    /// The bytes that the batch holds itself.
    pub fn carried_bytes(&self) -> usize {
        self.carried.iter().map(|carried| carried.0.len()).sum()
    }

    /// Verifies checksums ahead of the reader, so that a caller can time that work. Returns the bytes covered.
    /// A mismatch is left for the reader to find and report.
    pub fn verify(&mut self, chunk: &[u8]) -> usize {
        let mut steps = std::mem::take(&mut self.steps);
        let (mut format, mut covered) = (None, 0);
        for step in &mut steps {
            match (step, format) {
                (Step::Format(next), _) => format = next.checksums.then_some(*next),
                (Step::Events(run), Some(format)) if !run.verified => {
                    let mut rest = self.bytes(&run.span, chunk);
                    covered += rest.len();
                    while let Some(header) = Header::parse(rest)
                        && format.verify(&rest[..header.length as usize]).is_ok()
                    {
                        rest = &rest[header.length as usize..];
                    }
                    run.verified = rest.is_empty();
                }
                _ => {}
            }
        }
        self.steps = steps;
        covered
    }

    #[inline]
    pub(crate) fn bytes<'a>(&'a self, span: &Span, chunk: &'a [u8]) -> &'a [u8] {
        let source = span.carried.map_or(chunk, |index| &self.carried[index as usize].0);
        &source[span.range.clone()]
    }

    #[inline]
    pub(crate) fn push_event(&mut self, event: Run) {
        if let Some(Step::Events(run)) = self.steps.last_mut()
            && run.span.range.end == event.span.range.start
            && (run.span.carried, run.grouped, run.verified)
                == (event.span.carried, event.grouped, event.verified)
        {
            run.span.range.end = event.span.range.end;
        } else {
            self.steps.push(Step::Events(event));
        }
    }
}
