//! A binlog of chosen transactions. Their events are copied as they are, but for positions and checksums.

use std::collections::HashMap;

use binlogscope_decode::{ErrorKind, EventType, Format, Header, MAGIC};
use binlogscope_log::{Filter, Host, Log, Position, Selection, Source, xa_pairs};
use binlogscope_schema::DatabaseChange;
use binlogscope_text::{Error, Result};

use crate::later_changes;
use crate::naming::{name_some, name_transaction};

/// The filter's transactions. Both parts of an XA transaction have the size of its prepare.
pub(crate) fn chosen(log: &Log, filter: &Filter) -> Result<Selection> {
    let of_size = log.select(&Filter { size: filter.size, ..Filter::default() })?;
    let prepares: HashMap<usize, usize> =
        xa_pairs(&log.xa_steps).into_iter().filter_map(|pair| pair.outcome.zip(pair.prepare)).collect();
    let mut selection = log.select(&Filter { size: None, ..filter.clone() })?.as_ref().clone();
    selection.retain(|id| of_size.contains(*prepares.get(&id).unwrap_or(&id)));
    Ok(selection)
}

pub(crate) async fn warnings(
    log: &Log,
    host: &impl Host,
    filter: &Filter,
    selection: &Selection,
) -> Result<Vec<String>> {
    let mut warnings = Vec::from_iter(later_changes::of_slice(log, host, filter, selection).await?);
    if !filter.keeps_transactions_whole() {
        warnings.push("A binlog holds whole transactions, with their changes to all tables.".to_owned());
    }
    let drops = log.ddl.iter().filter(|ddl| filter.names_tables() && selection.contains(ddl.transaction));
    let dropped = drops.filter_map(|ddl| ddl.database_change()).filter(|it| it.1 == DatabaseChange::Drop);
    if let Some(names) = name_some(dropped.map(|(name, _)| name)) {
        warnings
            .push(format!("The slice drops whole databases, with the tables that are not chosen: {names}."));
    }
    let halves = xa_pairs(&log.xa_steps).into_iter().filter_map(|pair| {
        let [prepare, end] = [pair.prepare, pair.outcome].map(|id| id.filter(|&id| selection.contains(id)));
        prepare.xor(end)
    });
    if let Some(names) = name_some(halves.map(|id| name_transaction(log, id))) {
        warnings.push(format!("Only one of the two parts of an XA transaction is in the slice: {names}."));
    }
    Ok(warnings)
}

pub(crate) async fn write(log: &Log, host: &impl Host, filter: &Filter) -> Result<Vec<String>> {
    let selection = chosen(log, filter)?;
    let warnings = warnings(log, host, filter, &selection).await?;
    let total = log.index.totals(&selection).bytes;
    let mut copier =
        Copier { log, host, window: None, out: MAGIC.to_vec(), written: 0, total, described: None };
    for id in selection.ids() {
        let (mut at, end) = (log.record(id).start, log.end(id));
        let format = copier.describe(at).await?;
        while at < end {
            if at.offset >= log.files[at.file].bytes {
                at = Position { file: at.file + 1, offset: MAGIC.len() as u64 };
                continue;
            }
            let header = copier.header(at).await?;
            if !header.kind.is_about_file() {
                copier.copy(at, header, format).await?;
            }
            at.offset += u64::from(header.length);
        }
    }
    if selection.is_empty() {
        copier.describe(Position { file: 0, offset: u64::MAX }).await?;
    }
    host.write(&copier.out).await?;
    Ok(warnings)
}

/// Writes a log's one file as it is, without its compression or encryption.
pub async fn write_plain_copy(log: &Log, host: &impl Host) -> Result<()> {
    let [file] = &log.files[..] else {
        return Err(Error::bad_request("a copy is of one file", "Give only that."));
    };
    let (mut source, mut bytes) = (log.source(0), Vec::new());
    for offset in (0..file.bytes).step_by(host.chunk_bytes()) {
        source.read(host, offset, host.chunk_bytes(), &mut bytes).await?;
        host.write(&bytes).await?;
        host.progress(offset, file.bytes).await?;
    }
    Ok(())
}

fn changed(log: &Log, at: Position) -> Error {
    Error::file_changed().at(at.offset).in_file(&log.files[at.file].name)
}

/// The part of a file that was read last.
struct Window {
    start: Position,
    source: Source,
    bytes: Vec<u8>,
}

struct Copier<'a, H> {
    log: &'a Log,
    host: &'a H,
    window: Option<Window>,
    out: Vec<u8>,
    /// The bytes before `out`.
    written: u64,
    total: u64,
    /// The format and server version of the last format description that was copied.
    described: Option<(Format, &'a Option<String>)>,
}

impl<H: Host> Copier<'_, H> {
    /// At least `least` bytes from `at` on.
    async fn read(&mut self, at: Position, least: usize) -> Result<&[u8]> {
        self.window.take_if(|window| window.start.file != at.file);
        let window = self.window.get_or_insert_with(|| Window {
            start: at,
            source: self.log.source(at.file),
            bytes: Vec::new(),
        });
        let end = window.start.offset + window.bytes.len() as u64;
        if at < window.start || at.offset + least as u64 > end {
            window
                .source
                .read(self.host, at.offset, self.host.chunk_bytes().max(least), &mut window.bytes)
                .await?;
            window.start = at;
        }
        let rest = &window.bytes[(at.offset - window.start.offset) as usize..];
        if rest.len() < least { Err(changed(self.log, at)) } else { Ok(rest) }
    }

    async fn header(&mut self, at: Position) -> Result<Header> {
        let header = Header::parse(self.read(at, Header::BYTES).await?);
        header.filter(|header| header.length as usize >= Header::BYTES).ok_or_else(|| changed(self.log, at))
    }

    /// Copies the format description that holds at `at`, unless the last one says the same.
    async fn describe(&mut self, at: Position) -> Result<Format> {
        let unknown = || {
            let kind = ErrorKind::MalformedEvent;
            Error::new(
                kind.code(),
                "the file has no sound format description for a slice to start with",
                kind.remedy(),
            )
        };
        let file = self.log.files.get(at.file).ok_or_else(unknown)?;
        let earlier = &file.formats[..file.formats.partition_point(|&(offset, _)| offset < at.offset)];
        let &(offset, format) = earlier.last().ok_or_else(|| unknown().in_file(&file.name))?;
        let description = Some((format, &file.server_version));
        if std::mem::replace(&mut self.described, description) != description {
            let at = Position { offset, ..at };
            let header = self.header(at).await?;
            self.copy(at, header, format).await?;
        }
        Ok(format)
    }

    /// Streams one event, which may be larger than memory. The old checksum is checked, so that a file that
    /// has changed since it was opened does not get a sound new one.
    async fn copy(&mut self, start: Position, header: Header, format: Format) -> Result<()> {
        let is_description = header.kind == EventType::FORMAT_DESCRIPTION;
        let (mut old, mut new) = (crc32fast::Hasher::new(), crc32fast::Hasher::new());
        old.update(&header.to_bytes());
        let cleared = if is_description { Header::IN_USE | Header::MADE_BY_RELAY } else { 0 };
        // Positions wrap at 4 GiB, as the server's do.
        let end_position = (self.written + self.out.len() as u64 + u64::from(header.length)) as u32;
        let head = Header { end_position, flags: header.flags & !cleared, ..header }.to_bytes();
        new.update(&head);
        self.out.extend_from_slice(&head);

        let checksum_bytes = format.checksum_bytes();
        let mut left = (header.length as usize).saturating_sub(Header::BYTES + checksum_bytes);
        let mut at = Position { offset: start.offset + Header::BYTES as u64, ..start };
        while left > 0 {
            let mut out = std::mem::take(&mut self.out);
            let bytes = self.read(at, 1).await?;
            let bytes = &bytes[..left.min(bytes.len())];
            old.update(bytes);
            new.update(bytes);
            out.extend_from_slice(bytes);
            (left, at.offset) = (left - bytes.len(), at.offset + bytes.len() as u64);
            self.out = out;
            self.flush_if_full().await?;
        }
        if format.has_checksums() {
            let is_intact = self.read(at, checksum_bytes).await?.starts_with(&old.finalize().to_le_bytes());
            // A description's checksum leaves out a flag, and was checked when the log was opened.
            if !is_intact && !is_description {
                return Err(changed(self.log, start));
            }
            self.out.extend_from_slice(&new.finalize().to_le_bytes());
        }
        Ok(())
    }

    async fn flush_if_full(&mut self) -> Result<()> {
        if self.out.len() >= self.host.chunk_bytes() {
            self.host.write(&self.out).await?;
            self.written += self.out.len() as u64;
            self.out.clear();
            self.host.progress(self.written.min(self.total), self.total).await?;
        }
        Ok(())
    }
}
