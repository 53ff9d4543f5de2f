use std::ops::Range;

use super::checksums::Checksums;
use crate::error::Error;
use crate::event::Format;

/// What a [`Splitter`](crate::pipeline::Splitter) found in one chunk, for a [`Reader`](crate::pipeline::Reader) to work
/// through. It refers to the chunk rather than copying it, and holds only events that straddled chunks.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Batch {
    pub(crate) steps: Vec<Step>,
    pub(crate) carried: Vec<Carried>,
    pub(crate) has_compression: bool,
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
    /// Whether their checksums are checked already, or they have none.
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
    /// An earlier event of the resumed group without its checksum, or as much of its start as matters.
    Earlier(Span),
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

    /// Whether a reader will have something to inflate or to join, which is most of its work.
    pub fn has_compression(&self) -> bool {
        self.has_compression
    }

    /// Verifies all checksums at once, which is faster than the reader does it. Returns the bytes covered.
    /// A mismatch is left for the reader to find and report.
    pub fn verify(&mut self, chunk: &[u8]) -> usize {
        let mut steps = std::mem::take(&mut self.steps);
        let (mut checksums, mut covered) = (Checksums::new(), 0);
        for run in unverified(&mut steps) {
            checksums.add(self.bytes(&run.span, chunk));
            covered += run.span.range.len();
        }
        if checksums.are_sound() {
            unverified(&mut steps).for_each(|run| run.verified = true);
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

fn unverified(steps: &mut [Step]) -> impl Iterator<Item = &mut Run> {
    steps.iter_mut().filter_map(|step| match step {
        Step::Events(run) if !run.verified => Some(run),
        _ => None,
    })
}
