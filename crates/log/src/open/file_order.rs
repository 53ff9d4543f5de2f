//! Decides which of the given files make up the log, and in what order.

use binlogscope_decode::pipeline::rotate_at_end;
use binlogscope_decode::{Decoder, ErrorKind, EventData, GtidSet, Header, Item, MAGIC};
use binlogscope_text::ranking::sort_by;
use binlogscope_text::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::sequence_number;
use crate::host::{Host, SourceFile};
use crate::log::Log;
use crate::pipeline::InputFile;
use crate::source::{Source, Wrapper};

const HEAD_BYTES: usize = 64 << 10;
/// Room for a Rotate event with the longest file name.
const TAIL_BYTES: u64 = 600;

/// What a file's two ends say about it.
#[derive(Default)]
struct Probe {
    source: usize,
    wrapper: Option<Wrapper>,
    head: Vec<u8>,
    bytes: u64,
    /// Its first format description.
    description: Option<Header>,
    relay: bool,
    previous_gtids: GtidSet,
    /// Its number in its server's sequence: by its last event, else by its name.
    number: Option<u64>,
}

/// Files that are left out become problems or notices of `log`.
pub(super) async fn choose(host: &impl Host, log: &mut Log) -> Result<Vec<InputFile>> {
    let files = host.files();
    let mut probes = Vec::new();
    let is_alone = files.iter().filter(|file| !file.dump).count() == 1;
    for (source, file) in files.iter().enumerate().filter(|(_, file)| !file.dump) {
        match probe(host, source).await {
            Ok(probe) => probes.push(probe),
            Err(error) if error.code == Error::CANCELLED || is_alone => {
                return Err(error.in_file(&file.name));
            }
            Err(error) if file.incidental && error.code == ErrorKind::IndexFile.code() => {}
            Err(error) => {
                let is_log =
                    [ErrorKind::Encrypted, ErrorKind::TooOld, ErrorKind::InnodbBinlog].map(ErrorKind::code);
                let harmless = error.code == ErrorKind::IndexFile.code()
                    || (file.incidental
                        && !is_log.contains(&error.code.as_str())
                        && sequence_number(&file.name).is_none());
                let list = if harmless { &mut log.notices } else { &mut log.problems };
                list.push(error.in_file(&file.name).into());
            }
        }
    }
    let mut kept = without_copies(probes, host.files(), log);
    sort(&mut kept, host.files());
    let follows_on =
        |at: usize| at.checked_sub(1).is_some_and(|before| are_neighbours(&kept[before], &kept[at]));
    let input = |(at, probe): (usize, &Probe)| InputFile {
        source: probe.source,
        wrapper: probe.wrapper,
        follows_on: follows_on(at),
    };
    Ok(kept.iter().enumerate().map(input).collect())
}

fn created(probe: &Probe) -> Option<u32> {
    probe.description.map(|description| description.seconds)
}

fn server(probe: &Probe) -> Option<u32> {
    probe.description.map(|description| description.server_id)
}

#[cold]
fn without_copies(probes: Vec<Probe>, files: &[SourceFile], log: &mut Log) -> Vec<Probe> {
    let mut kept: Vec<Probe> = Vec::new();
    let mut by_creation: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for mut probe in probes {
        let peers = by_creation.entry((server(&probe), created(&probe))).or_default();
        let Some(&original) = peers.iter().find(|&&peer| are_copies(&kept[peer], &probe)) else {
            peers.push(kept.len());
            kept.push(probe);
            continue;
        };
        if completeness(&probe) > completeness(&kept[original]) {
            std::mem::swap(&mut kept[original], &mut probe);
        }
        let message = format!("this is a copy of {}, and is left out", files[kept[original].source].name);
        let notice = Error::new("duplicateFile", message, "Nothing: each transaction is counted once.");
        log.notices.push(notice.in_file(&files[probe.source].name).into());
    }
    kept
}

/// Server by server, each in its own sequence. A file's time of creation is the last resort: it is that of the
/// statement that filled the file before, which may have begun long ago or on another server.
#[cold]
fn sort(probes: &mut Vec<Probe>, files: &[SourceFile]) {
    // A file whose description is damaged is taken to be of the same server as the others.
    let any_server = probes.iter().find_map(server);
    let server = |probe: &Probe| server(probe).or(any_server);
    let mut servers = FxHashMap::default();
    for probe in probes.iter() {
        let (earliest, numbers, in_sequence) =
            servers.entry(server(probe)).or_insert((u32::MAX, FxHashSet::default(), true));
        *earliest = created(probe).unwrap_or(u32::MAX).min(*earliest);
        *in_sequence &= probe.number.is_some_and(|number| numbers.insert(number));
    }
    let key = |probe: &Probe| {
        let (earliest, _, in_sequence) = servers[&server(probe)];
        let gtids: u128 = probe.previous_gtids.runs().map(|(_, run)| u128::from(*run.end())).sum();
        // A file with no last event is its server's newest.
        let (number, name) = (probe.number.unwrap_or(u64::MAX), &files[probe.source].name);
        (
            earliest,
            server(probe),
            in_sequence.then_some(number),
            gtids,
            created(probe),
            number,
            name.len(),
            name,
        )
    };
    sort_by(probes, |a, b| key(a).cmp(&key(b)));
}

fn are_copies(a: &Probe, b: &Probe) -> bool {
    // The server changes the first header when it closes the file.
    const FIRST_BODY_AT: usize = MAGIC.len() + Header::BYTES;
    let same_number = a.number.zip(b.number).is_none_or(|(a, b)| a == b);
    let same_bytes = a.head.iter().zip(&b.head).skip(FIRST_BODY_AT).all(|(a, b)| a == b);
    a.description.is_some() && same_number && same_bytes
}

/// Of two copies, one may have been taken while the server still wrote to the file.
fn completeness(probe: &Probe) -> (bool, bool, u64) {
    let closed = probe.description.is_some_and(|description| description.flags & Header::IN_USE == 0);
    (closed, probe.wrapper.is_none(), probe.bytes)
}

fn are_neighbours(a: &Probe, b: &Probe) -> bool {
    b.relay
        && server(a) == server(b)
        && a.number.zip(b.number).is_none_or(|(a, b)| a.checked_add(1) == Some(b))
}

async fn probe(host: &impl Host, source: usize) -> Result<Probe> {
    let file = &host.files()[source];
    let mut probe = Probe { source, bytes: file.bytes.unwrap_or(0), ..Probe::default() };
    host.read(source, 0, HEAD_BYTES, &mut probe.head).await?;
    probe.wrapper = Wrapper::of(&probe.head);
    if probe.wrapper.is_some() {
        let mut unwrapped = Source::new(source, probe.wrapper);
        unwrapped.read(host, 0, HEAD_BYTES, &mut probe.head).await?;
        if let Some(fault) = unwrapped.fault().filter(|_| probe.head.is_empty()) {
            return Err(fault);
        }
    }
    read_head(&mut probe)?;
    probe.number = sequence_number(&file.name);
    if host.files().len() > 1 && probe.wrapper.is_none() && file.bytes.is_some() {
        let mut tail = Vec::new();
        host.read(source, probe.bytes.saturating_sub(TAIL_BYTES), TAIL_BYTES as usize, &mut tail).await?;
        probe.number =
            next_number(&tail, server(&probe)).and_then(|next| next.checked_sub(1)).or(probe.number);
    }
    Ok(probe)
}

/// Reads the events before the first group. Fails for a file that is of no use at all.
fn read_head(probe: &mut Probe) -> Result<()> {
    let mut decoder = Decoder::new();
    let head = std::mem::take(&mut probe.head);
    let mut look = |item: Item| match item {
        Item::Begin(_) => Some(Ok(())),
        Item::Damage(error) if error.kind().is_refusal() => Some(Err(Error::from(error))),
        Item::Event(event) => {
            match event.data() {
                Ok(EventData::FormatDescription(description)) if probe.description.is_none() => {
                    (probe.description, probe.relay) = (Some(event.header), description.relay);
                }
                Ok(EventData::PreviousGtids(set)) => probe.previous_gtids.extend(&set),
                _ => {}
            }
            None
        }
        _ => None,
    };
    let mut verdict = None;
    // Small steps, since whatever is pushed gets decoded.
    for step in head.chunks(1024).map(Some).chain([None]) {
        let mut items = match step {
            Some(bytes) => decoder.push(bytes),
            None => decoder.finish(),
        };
        while verdict.is_none()
            && let Some(item) = items.next()
        {
            verdict = look(item);
        }
        if verdict.is_some() {
            break;
        }
    }
    probe.head = head;
    verdict.unwrap_or(Ok(()))
}

/// The number of the file that a Rotate event at the very end names. In a relay log, the source's do not count.
fn next_number(tail: &[u8], server: Option<u32>) -> Option<u64> {
    let (_, name) =
        rotate_at_end(tail).filter(|(header, _)| server.is_none_or(|id| id == header.server_id))?;
    let number = |name: &[u8]| sequence_number(std::str::from_utf8(name).ok()?);
    // With a checksum after it, or without.
    number(name.get(..name.len().checked_sub(4)?)?).or_else(|| number(name))
}
