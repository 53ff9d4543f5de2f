//! Decides what the bytes at the current offset are.

use super::batch::{Batch, Run, Span, Step};
use super::checksums::Checksums;
use super::groups::Groups;
use super::ordinary::{MAX_WHOLE_PAYLOAD_BYTES, Ordinary};
use super::resync::{self, Expectation, Search};
use super::role::Role;
use crate::cursor::Cursor;
use crate::error::{Error, ErrorKind, Result};
use crate::event::format::CHECKSUM_BYTES;
use crate::event::{EventType, Format, FormatDescription, Header, Payload};
use crate::limits::MAX_EVENT_BYTES;
use crate::magic::{self, HEAD_BYTES, MAGIC};

const MAX_PAYLOAD_HEAD_BYTES: usize = 256;
/// In a log whose positions have agreed so far, a longer event that disagrees is not worth waiting for.
const MAX_DISAGREEING_BYTES: u32 = 16 << 20;

/// The unframed bytes of a chunk or of a carried buffer.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub carried: Option<u32>,
    pub bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Window<'a> {
    fn rest(self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    fn span(self, length: usize) -> Span {
        Span { carried: self.carried, range: self.at..self.at + length }
    }
}

pub(super) enum Outcome {
    Took(usize),
    /// Nothing can be decided with fewer bytes.
    Needs(usize),
}

#[derive(Debug, Default)]
enum State {
    #[default]
    Magic,
    Description,
    Events,
    Payload {
        offset: u64,
        remaining: usize,
        checksum: Checksums,
    },
    Searching,
    Refused,
}

#[derive(Debug, Default)]
pub(super) struct Framer {
    state: State,
    pub offset: u64,
    pub format: Format,
    pub relay: bool,
    pub groups: Groups,
    last: Option<Header>,
    /// Whether some sound event's position has disagreed with its length, so that positions prove nothing.
    positions_disagree: bool,
    /// Bytes checksummed only to find damage, and how far those checks reached. Their ratio is bounded, or
    /// a file of overlapping false headers would take quadratic time.
    wasted: u64,
    reach: u64,
}

impl Framer {
    pub fn is_searching(&self) -> bool {
        matches!(self.state, State::Searching)
    }

    pub fn is_inside_event(&self) -> bool {
        let fragmented = self.last.is_some_and(|last| last.kind == EventType::PARTIAL_ROW_DATA);
        matches!(self.state, State::Payload { .. }) || (fragmented && self.groups.is_open())
    }

    /// The bytes from `offset` to the end of the payload that is being passed on in pieces.
    pub fn payload_left(&self) -> Option<usize> {
        let State::Payload { remaining, .. } = self.state else { return None };
        Some(remaining + self.format.checksum_bytes())
    }

    pub fn start_file(&mut self) {
        *self = Self { groups: std::mem::take(&mut self.groups), ..Self::default() };
    }

    pub fn seek(&mut self, offset: u64, format: Format, number: u64) {
        self.groups.abandon();
        self.groups.next_number = number;
        self.groups.expect_gtids = false;
        self.start_file();
        (self.state, self.offset, self.format) = (State::Events, offset, format);
        // The earlier pass has judged these bytes, and only a relay log's groups go on past its end.
        (self.positions_disagree, self.relay) = (true, true);
    }

    /// Reports damage, which voids the open group, and starts the search for the next boundary.
    #[cold]
    pub fn damage(&mut self, error: Error, batch: &mut Batch) {
        batch.steps.push(Step::Damage(error));
        self.groups.abandon();
        self.groups.expect_gtids |= self.format.always_gtids();
        self.state = State::Searching;
    }

    #[cold]
    fn refuse(&mut self, error: Error, batch: &mut Batch) -> Outcome {
        self.damage(error, batch);
        self.state = State::Refused;
        Outcome::Took(0)
    }

    /// Frames the ordinary transactions at the front of the window, and returns their length.
    #[inline]
    pub fn ordinary_transactions(&mut self, window: Window, batch: &mut Batch) -> usize {
        let is_between = matches!(self.state, State::Events) && !self.groups.is_open();
        let Some(last) = self.last.as_mut().filter(|_| is_between) else { return 0 };
        // No event in it is then too long.
        let bytes =
            &window.bytes[..window.bytes.len().min(window.at.saturating_add(MAX_EVENT_BYTES as usize))];
        let mut rest = Window { bytes, ..window };
        while let Some(found) = Ordinary::at_front(rest.rest(), last.end_position, self.format) {
            let (span, verified) = (rest.span(found.length), !self.format.checksums);
            self.groups.add_whole(Run { span, offset: self.offset, grouped: true, verified }, batch);
            batch.has_compression |= found.last.kind == EventType::TRANSACTION_PAYLOAD;
            *last = found.last;
            rest.at += found.length;
            self.offset += found.length as u64;
        }
        rest.at - window.at
    }

    #[inline]
    pub fn step(&mut self, window: Window, at_end: bool, batch: &mut Batch) -> Outcome {
        let rest = window.rest();
        match self.state {
            State::Events | State::Description => self.event(window, at_end, batch).unwrap_or_else(|error| {
                self.damage(error.at(self.offset), batch);
                Outcome::Took(rest.len().min(1))
            }),
            State::Payload { .. } => self.payload_piece(window, at_end, batch),
            State::Magic if rest.starts_with(&MAGIC) => {
                self.state = State::Description;
                Outcome::Took(MAGIC.len())
            }
            State::Magic if at_end || rest.len() >= HEAD_BYTES => {
                let head = &rest[..rest.len().min(HEAD_BYTES)];
                if !magic::is_damaged_log(head) {
                    return self.refuse(magic::refusal(head), batch);
                }
                self.damage(
                    Error::new(ErrorKind::BadHeader, 0, "the start of the file is overwritten"),
                    batch,
                );
                Outcome::Took(1)
            }
            State::Magic => Outcome::Needs(if rest.len() < MAGIC.len() { MAGIC.len() } else { HEAD_BYTES }),
            State::Searching => match resync::search(rest, self.offset, &self.expectation(), at_end) {
                Search::Found(skipped) => {
                    (self.state, self.last) = (State::Events, None);
                    batch.steps.push(Step::Format(self.format));
                    Outcome::Took(skipped)
                }
                Search::NotIn(0) => Outcome::Needs(rest.len() + 1),
                Search::NotIn(skipped) => Outcome::Took(skipped),
            },
            State::Refused if rest.is_empty() => Outcome::Needs(1),
            State::Refused => Outcome::Took(rest.len()),
        }
    }

    fn expectation(&self) -> Expectation {
        let relayed_server = self.last.filter(|_| self.relay).map(|last| last.server_id);
        Expectation { format: self.format, gtids: self.groups.expect_gtids, relayed_server }
    }

    #[inline]
    fn event(&mut self, window: Window, at_end: bool, batch: &mut Batch) -> Result<Outcome> {
        let rest = window.rest();
        let is_first = matches!(self.state, State::Description);
        let Some(header) = Header::parse(rest) else {
            if at_end && (is_first || !rest.is_empty()) {
                return Err(Error::new(ErrorKind::Truncated, 0, "the file ends inside an event's header"));
            }
            return Ok(Outcome::Needs(Header::BYTES));
        };
        let length = header.length as usize;
        let agrees = self
            .last
            .is_some_and(|last| last.end_position.wrapping_add(header.length) == header.end_position);
        if is_first && header.kind == EventType::START_V3 {
            let error =
                Error::new(ErrorKind::TooOld, self.offset, "a server older than MySQL 5.0 wrote this log");
            return Ok(self.refuse(error, batch));
        }
        if !agrees || is_first || length < Header::BYTES + CHECKSUM_BYTES || header.length > MAX_EVENT_BYTES {
            self.check_header(header, is_first)?;
        }

        batch.has_compression |= header.kind.is_packed();
        let in_pieces = header.kind == EventType::TRANSACTION_PAYLOAD && length > MAX_WHOLE_PAYLOAD_BYTES;
        let needed = if in_pieces { MAX_PAYLOAD_HEAD_BYTES } else { length };
        let Some(event) = rest.get(..needed) else {
            return if at_end { Err(self.cut_short(rest, length)) } else { Ok(Outcome::Needs(needed)) };
        };
        if in_pieces {
            return self.payload_head(header, event, window, batch);
        }

        let role = Role::of(header.kind, self.format.body(event), self.format);
        let verified = !agrees || !self.groups.expects(role);
        if verified {
            self.verify(header, event, agrees, batch)?;
            let encrypter = match (header.kind, self.format.mariadb) {
                _ if header.flags & Header::IGNORABLE != 0 => None,
                (EventType::START_ENCRYPTION, true) => Some("this is an encrypted MariaDB log"),
                (EventType::PERCONA_START_ENCRYPTION, false) => {
                    Some("this log has the encryption of Percona Server 5.7")
                }
                _ => None,
            };
            if let Some(cause) = encrypter {
                let error = Error::new(ErrorKind::Encrypted, self.offset, cause);
                return Ok(self.refuse(error, batch));
            }
        }
        let place = self.groups.admit(role, self.offset, batch)?;
        if let Some(kept) =
            self.groups.context.bytes_to_keep(header.kind, self.format.body(event), self.format)
        {
            self.groups.context.in_window.push(window.span(Header::BYTES + kept).range);
        }
        batch.push_event(Run {
            span: window.span(length),
            offset: self.offset,
            grouped: place.grouped,
            verified: verified || !self.format.checksums,
        });
        if place.ends_group {
            batch.steps.push(Step::End);
        }
        self.last = Some(header);
        Ok(Outcome::Took(length))
    }

    /// Refuses a header that no server writes, before its length is waited for.
    #[inline(never)]
    fn check_header(&self, header: Header, is_first: bool) -> Result<()> {
        let Header { kind, length, end_position, .. } = header;
        let disagrees = self.last.is_some_and(|last| last.end_position.wrapping_add(length) != end_position);
        let is_description = kind == EventType::FORMAT_DESCRIPTION;
        let shortest = Header::BYTES + if is_description { 0 } else { self.format.checksum_bytes() };
        let fault = if kind.0 == 0 && length == 0 {
            "zeros stand where an event should start"
        } else if is_first && !is_description {
            "the file does not start with a format description"
        } else if (length as usize) < shortest || (is_description && length as usize > resync::MAX_MARK_BYTES)
        {
            "an event states an impossible length"
        } else if disagrees && end_position != 0 && length > MAX_DISAGREEING_BYTES && !self.positions_disagree
        {
            "an event's length contradicts its position"
        } else if length > MAX_EVENT_BYTES {
            return Err(Error::past_limit("an event's length", length.into(), MAX_EVENT_BYTES.into()));
        } else if disagrees && !self.format.checksums && kind.name().is_none() && !self.positions_disagree {
            "no event starts here"
        } else if length as usize > resync::MAX_MARK_BYTES && self.wasted > 16 * self.reach.max(self.offset) {
            "an event stands among too many false headers to be checked"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::BadHeader, 0, fault))
    }

    #[cold]
    fn cut_short(&mut self, rest: &[u8], length: usize) -> Error {
        if let Search::Found(_) = resync::search(&rest[1..], self.offset + 1, &self.expectation(), true) {
            return Error::new(ErrorKind::BadHeader, 0, "an event's length runs past the end of the file");
        }
        let cause = format!("the file ends {} bytes into an event of {length}", rest.len());
        Error::new(ErrorKind::Truncated, 0, cause)
    }

    #[inline(never)]
    fn verify(&mut self, header: Header, event: &[u8], agrees: bool, batch: &mut Batch) -> Result<()> {
        if header.kind == EventType::FORMAT_DESCRIPTION {
            let description = FormatDescription::parse(header, event)?;
            self.format = description.format;
            self.relay |= description.relay;
            self.positions_disagree |= self.relay;
            // A relay log may start in the middle of a group. Tools that rewrite binlogs may leave GTIDs out.
            self.groups.expect_gtids = self.relay && self.format.always_gtids();
            self.state = State::Events;
            batch.steps.push(Step::Format(self.format));
        } else if let Err(error) = self.format.verify(event) {
            self.wasted += event.len() as u64;
            self.reach = self.reach.max(self.offset + event.len() as u64);
            return Err(error);
        } else if !agrees && self.last.is_some() && self.format.checksums {
            self.positions_disagree = true;
        }
        Ok(())
    }

    /// A payload's fields repeat its length, which vouches for the frame until the checksum arrives.
    #[inline(never)]
    fn payload_head(
        &mut self,
        header: Header,
        head: &[u8],
        window: Window,
        batch: &mut Batch,
    ) -> Result<Outcome> {
        let mut input = Cursor::new(&head[Header::BYTES..]);
        let payload = Payload::read(&mut input)?;
        let head = &head[..head.len() - input.rest().len()];
        let remaining = header.length as usize - head.len() - self.format.checksum_bytes();
        payload.check_size(remaining)?;
        self.groups.admit(Role::Part, self.offset, batch)?;

        let mut checksum = Checksums::new();
        checksum.add_edge(header.seconds.to_le_bytes());
        checksum.add_middle(&head[CHECKSUM_BYTES..]);
        batch.steps.push(Step::PayloadHead { span: window.span(head.len()), offset: self.offset });
        self.state = State::Payload { offset: self.offset, remaining, checksum };
        self.last = Some(header);
        Ok(Outcome::Took(head.len()))
    }

    /// One reader inflates the whole payload, so its checksum is computed here, beside that work.
    #[inline(never)]
    fn payload_piece(&mut self, window: Window, at_end: bool, batch: &mut Batch) -> Outcome {
        let State::Payload { offset, remaining, checksum } = &mut self.state else { return Outcome::Took(0) };
        let rest = window.rest();
        let piece = &rest[..rest.len().min(*remaining)];
        if !piece.is_empty() {
            if self.format.checksums {
                checksum.add_middle(piece);
            }
            *remaining -= piece.len();
            batch.steps.push(Step::PayloadData(window.span(piece.len())));
            return Outcome::Took(piece.len());
        }
        let needed = if *remaining > 0 { 1 } else { self.format.checksum_bytes() };
        let verdict = match rest.get(..needed).map(<[u8]>::first_chunk) {
            None if !at_end => return Outcome::Needs(needed),
            None => Err(Error::new(ErrorKind::Truncated, 0, "the file ends inside a compressed transaction")),
            Some(Some(&stored)) => {
                checksum.add_edge(stored);
                let mismatch = || {
                    Error::new(ErrorKind::ChecksumMismatch, 0, "a compressed transaction fails its checksum")
                };
                checksum.are_sound().then_some(()).ok_or_else(mismatch)
            }
            Some(None) => Ok(()),
        };
        if let Err(error) = verdict {
            let error = error.at(*offset);
            self.damage(error, batch);
        } else {
            batch.steps.extend([Step::PayloadEnd, Step::End]);
            self.groups.abandon();
            self.state = State::Events;
        }
        Outcome::Took(needed.min(rest.len()))
    }
}
