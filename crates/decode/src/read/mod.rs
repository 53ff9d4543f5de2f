//! The expensive stage: verifies checksums, inflates, and resolves table maps.

mod inflate;
mod mariadb;

use std::ops::Range;

use crate::cursor::Cursor;
use crate::error::{Error, Result};
use crate::event::context::Context;
use crate::event::digits::FractionalDigits;
use crate::event::{Event, EventType, Group, Header, Payload};
use crate::split::{Batch, Run, Span, Step};
use inflate::Inflater;
use mariadb::Fragments;

/// What a log is made of, in order.
#[derive(Clone, Debug)]
#[expect(clippy::exhaustive_enums, reason = "released closed")]
pub enum Item<'a> {
    /// An event group starts.
    Begin(&'a Group),
    /// An event, in a group or between groups.
    Event(Event<'a>),
    /// The group is whole. Until now its events were provisional.
    End(&'a Group),
    /// The input is faulty. The open group, if there is one, is void and gets no [`End`](Self::End).
    /// Reading goes on at the next sound group.
    Damage(Error),
}

/// Where the bytes of an event are.
enum Location {
    Batch(Span),
    Inflated(Range<usize>),
    Plain,
    Joined,
}

/// An item without its borrows, so that finding it can change the reader.
enum Found {
    Begin,
    Event { header: Header, offset: u64, inner_offset: Option<u64>, grouped: bool, location: Location },
    End,
    Damage(Error),
}

/// The payload that is being inflated.
struct OpenPayload {
    offset: u64,
    /// Its data that has arrived and is not yet inflated.
    data: Span,
    /// Whether `data` is all there is.
    whole: bool,
    /// Held back until the checksum is known, which names the cause better if it fails too.
    error: Option<Error>,
}

/// Turns [`Batch`]es into [`Item`]s.
#[derive(Default)]
pub struct Reader {
    context: Context,
    inflater: Inflater,
    payload: Option<OpenPayload>,
    fragments: Fragments,
    /// A rows event that its last fragment has completed, and that fragment's offset.
    joined: Option<(Header, u64)>,
    plain: Vec<u8>,
    /// Whether the open group is void, so that the rest of it is passed over.
    skipping: bool,
    step: usize,
    /// Bytes of the current step's run that have been read.
    within: usize,
}

impl Reader {
    /// A reader that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Supplies the fractional digits of each column of a table: see [`TableMap::lacks_fractional_digits`].
    /// An empty `schema` stands for any.
    ///
    /// [`TableMap::lacks_fractional_digits`]: crate::TableMap::lacks_fractional_digits
    pub fn set_fractional_digits(&mut self, schema: &str, table: &str, digits: &[u8]) {
        self.context.fractional_digits.insert(schema, table, digits);
    }

    /// A reader that knows the fractional digits of these tables.
    pub fn with_fractional_digits(digits: FractionalDigits) -> Self {
        let mut reader = Self::new();
        reader.context.fractional_digits = digits;
        reader
    }

    /// A quicker way to the items that come next, as long as they are groups of [verified](Batch::verify) events
    /// that need nothing done to them. It stops when `visit` returns false. Go on with [`next`](Self::next).
    #[inline(always)]
    pub fn visit_plain(&mut self, batch: &Batch, chunk: &[u8], mut visit: impl FnMut(Item) -> bool) {
        let mut goes_on =
            !self.skipping && self.payload.is_none() && self.joined.is_none() && !self.fragments.are_due();
        while goes_on {
            match batch.steps.get(self.step) {
                Some(&Step::Begin { number, offset }) => {
                    self.context.begin(number, offset);
                    self.fragments.reset();
                    goes_on = visit(Item::Begin(&self.context.group));
                }
                Some(Step::Events(run @ Run { verified: true, grouped: true, .. })) => {
                    let events = batch.bytes(&run.span, chunk);
                    let (mut within, checksum_bytes) = (self.within, self.context.format.checksum_bytes());
                    while goes_on
                        && let Some(header) = Header::parse(&events[within..])
                        && !header.kind.is_packed()
                        && let bytes = &events[within..within + header.length as usize - checksum_bytes]
                        // `next` fails in the same way, and reports it.
                        && self.context.learn(header, &bytes[Header::BYTES..]).is_ok()
                    {
                        let (offset, context) = (run.offset + within as u64, &self.context);
                        let event =
                            Event { header, offset, inner_offset: None, bytes, grouped: true, context };
                        goes_on = visit(Item::Event(event));
                        within += header.length as usize;
                    }
                    if within < events.len() {
                        self.within = within;
                        return;
                    }
                }
                Some(Step::End) => goes_on = visit(Item::End(&self.context.group)),
                _ => return,
            }
            (self.step, self.within) = (self.step + 1, 0);
        }
    }

    /// The next item of `batch`, which was split from `chunk`. Pass the same two until it returns `None`.
    #[inline(never)]
    pub fn next<'a>(&'a mut self, batch: &'a Batch, chunk: &'a [u8]) -> Option<Item<'a>> {
        let found = self.find(batch, chunk)?;
        let context = &self.context;
        Some(match found {
            Found::Begin => Item::Begin(&context.group),
            Found::End => Item::End(&context.group),
            Found::Damage(error) => Item::Damage(error),
            Found::Event { header, offset, inner_offset, grouped, location } => {
                let bytes = match location {
                    Location::Batch(span) => batch.bytes(&span, chunk),
                    Location::Inflated(range) => &self.inflater.buffer[range],
                    Location::Plain => &self.plain,
                    Location::Joined => &self.fragments.event,
                };
                Item::Event(Event { header, offset, inner_offset, bytes, grouped, context })
            }
        })
    }

    #[inline(always)]
    fn find(&mut self, batch: &Batch, chunk: &[u8]) -> Option<Found> {
        loop {
            let found = if self.payload.as_ref().is_some_and(|payload| payload.error.is_none())
                && let Some(inner) = self.inner_event(batch, chunk).transpose()
            {
                inner.map(Some)
            } else if let Some((header, offset)) = self.joined.take() {
                self.joined_event(header, offset).map(Some).map_err(|error| error.at(offset))
            } else if let Some(step) = batch.steps.get(self.step) {
                self.follow(step, batch, chunk)
            } else {
                self.step = 0;
                return None;
            };
            match found {
                Ok(None) => {}
                Ok(found) => return found,
                Err(error) => {
                    (self.skipping, self.payload) = (true, None);
                    return Some(Found::Damage(error));
                }
            }
        }
    }

    #[inline(always)]
    fn follow(&mut self, step: &Step, batch: &Batch, chunk: &[u8]) -> Result<Option<Found>> {
        if let Step::Events(run) = step
            && !(run.grouped && self.skipping)
        {
            let offset = run.offset + self.within as u64;
            return self.outer_event(run, offset, batch, chunk).map_err(|error| error.at(offset));
        }
        (self.step, self.within) = (self.step + 1, 0);
        match *step {
            Step::Reset => self.payload = None,
            Step::Format(format) => self.context.format = format,
            Step::Begin { number, offset } | Step::Resume { number, offset } => {
                self.context.begin(number, offset);
                self.fragments.reset();
                self.skipping = false;
                return Ok(matches!(step, Step::Begin { .. }).then_some(Found::Begin));
            }
            Step::Damage(ref error) => return Err(error.clone()),
            _ if self.skipping => {}
            Step::Earlier(ref span) => {
                // The reader that saw the event in its place has reported any fault in it.
                let event = batch.bytes(span, chunk);
                let learnt =
                    Header::parse(event).map(|header| self.context.learn(header, &event[Header::BYTES..]));
                self.skipping = !matches!(learnt, Some(Ok(())));
            }
            Step::PayloadHead { ref span, offset } => {
                return self.open_payload(span.clone(), offset, false, batch, chunk).map(Some);
            }
            Step::PayloadData(ref span) => self.payload.iter_mut().for_each(|open| open.data = span.clone()),
            Step::PayloadEnd => self.close_payload()?,
            Step::End if self.fragments.are_due() => {
                let error = Error::malformed("a transaction ends before the last fragment of a rows event");
                return Err(error.at(self.context.group.offset));
            }
            Step::End => return Ok(Some(Found::End)),
            Step::Events(_) => {}
        }
        Ok(None)
    }

    #[inline(always)]
    fn outer_event(&mut self, run: &Run, offset: u64, batch: &Batch, chunk: &[u8]) -> Result<Option<Found>> {
        let rest = &batch.bytes(&run.span, chunk)[self.within..];
        let Some(header) = Header::parse(rest) else {
            (self.step, self.within) = (self.step + 1, 0);
            return Ok(None);
        };
        let (format, start) = (self.context.format, run.span.range.start + self.within);
        let mut event = &rest[..header.length as usize];
        self.within += event.len();
        if !run.verified {
            format.verify(event)?;
        }
        if header.kind != EventType::FORMAT_DESCRIPTION {
            event = &event[..event.len() - format.checksum_bytes()];
        }

        let span = Span { carried: run.span.carried, range: start..start + event.len() };
        let mut location = Location::Batch(span.clone());
        match header.kind {
            EventType::TRANSACTION_PAYLOAD => {
                return self.open_payload(span, offset, true, batch, chunk).map(Some);
            }
            EventType::PARTIAL_ROW_DATA => {
                self.joined = self.fragments.push(&event[Header::BYTES..])?.map(|header| (header, offset));
            }
            kind if kind.is_compressed() => {
                mariadb::inflate(header, event, format, &mut self.plain)?;
                self.context.learn(header, &event[Header::BYTES..])?;
                location = Location::Plain;
            }
            _ => self.context.learn(header, &event[Header::BYTES..])?,
        }
        Ok(Some(Found::Event { header, offset, inner_offset: None, grouped: run.grouped, location }))
    }

    /// The joined event counts as lying inside its last fragment, as those of a payload lie inside that.
    fn joined_event(&mut self, header: Header, offset: u64) -> Result<Found> {
        let mut location = Location::Joined;
        self.context.learn(header, &self.fragments.event[Header::BYTES..])?;
        if header.kind.is_compressed() {
            mariadb::inflate(header, &self.fragments.event, self.context.format, &mut self.plain)?;
            location = Location::Plain;
        }
        Ok(Found::Event { header, offset, inner_offset: Some(0), grouped: true, location })
    }

    fn open_payload(
        &mut self,
        span: Span,
        offset: u64,
        whole: bool,
        batch: &Batch,
        chunk: &[u8],
    ) -> Result<Found> {
        let mut input = Cursor::new(batch.bytes(&span, chunk));
        let header = Header::parse(input.take(Header::BYTES)?).ok_or_else(crate::cursor::too_short)?;
        let payload = Payload::read(&mut input)?;
        if whole {
            payload.check_size(input.rest().len())?;
        }
        self.inflater.start(payload);
        let (Span { carried, range }, data_bytes) = (span, input.rest().len());
        let data = Span { carried, range: range.end - data_bytes..range.end };
        let head = Span { carried, range: range.start..data.range.start };
        self.payload = Some(OpenPayload { offset, data, whole, error: None });
        Ok(Found::Event {
            header,
            offset,
            inner_offset: None,
            grouped: true,
            location: Location::Batch(head),
        })
    }

    /// The payload's next event, or `None` once the data that has arrived is used up.
    #[inline(always)]
    fn inner_event(&mut self, batch: &Batch, chunk: &[u8]) -> Result<Option<Found>> {
        let Some(payload) = &mut self.payload else { return Ok(None) };
        // A used-up span may belong to an earlier batch.
        let mut data = if payload.data.range.is_empty() { &[] } else { batch.bytes(&payload.data, chunk) };
        let next = self.inflater.next(&mut data).and_then(|inner| {
            let Some(inner) = inner else { return Ok(None) };
            self.context.learn(inner.header, &self.inflater.buffer[inner.range.clone()][Header::BYTES..])?;
            Ok(Some(inner))
        });
        payload.data.range.start = payload.data.range.end - data.len();
        match next {
            Ok(Some(inner)) => {
                let (header, offset, location) =
                    (inner.header, payload.offset, Location::Inflated(inner.range));
                return Ok(Some(Found::Event {
                    header,
                    offset,
                    inner_offset: Some(inner.offset),
                    grouped: true,
                    location,
                }));
            }
            Ok(None) => {}
            Err(error) => payload.error = Some(error),
        }
        if payload.whole { self.close_payload().map(|()| None) } else { Ok(None) }
    }

    fn close_payload(&mut self) -> Result<()> {
        let Some(payload) = self.payload.take() else { return Ok(()) };
        payload.error.map_or_else(|| self.inflater.finish(), Err).map_err(|error| error.at(payload.offset))
    }
}
