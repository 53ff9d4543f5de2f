//! Decides which of the given files make up the log, and in what order.

use binlogscope_decode::{ErrorKind, Header, MAGIC};
use binlogscope_encryption::{MariaDbCipher, is_key_file};
use binlogscope_text::ranking::sort_by;
use binlogscope_text::{Error, Result, counted_with_verb};
use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::Keys;
use super::listing::{Listed, list};
use super::probe::Probe;
use crate::file::{LogFile, sequence_number};
use crate::host::{FileRole, Host};
use crate::problem::Problem;

/// More files that are no logs are only counted.
const MOST_NAMED: usize = 3;

/// The log's files in order, and what is to be said of the others.
#[derive(Default)]
pub(super) struct Chosen {
    pub files: Vec<LogFile>,
    pub problems: Vec<Problem>,
    pub notices: Vec<Problem>,
    /// The places among the host's files of the copies that are left out.
    pub copies: Vec<usize>,
}

/// Plain or encrypted.
fn has_magic(head: &[u8]) -> bool {
    head.get(1..MAGIC.len()) == Some(&MAGIC[1..])
}

/// `binlog.` and 42 of `binlog.000042`, whatever follows them.
fn stem_and_number(name: &str) -> Option<(&str, u64)> {
    name.match_indices('.').find_map(|(at, _)| {
        let (stem, rest) = name.split_at(at + 1);
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        Some((stem, rest[..digits].parse().ok().filter(|_| digits >= 6)?))
    })
}

/// Of what came along with a folder or archive, a log is what starts like one, or is named like one that is missing.
fn take_strangers(listed: &mut Vec<Listed>) -> Vec<Listed> {
    let is_log = |file: &Listed| file.head.as_deref().is_ok_and(has_magic);
    let logs = listed.iter().filter(|it| is_log(it)).filter_map(|it| stem_and_number(&it.name));
    let present: FxHashSet<(String, u64)> = logs.map(|(stem, number)| (stem.into(), number)).collect();
    let stems: FxHashSet<String> = present.iter().map(|it| it.0.clone()).collect();
    let is_missing = |(stem, number): (&str, u64)| {
        (stems.is_empty() || stems.contains(stem)) && !present.contains(&(stem.into(), number))
    };
    let is_stranger = |file: &mut Listed| {
        // MariaDB has an index beside each log, and logs in InnoDB's format that cannot be read.
        let (is_index, is_innodb_log) = (file.name.ends_with(".idx"), file.name.ends_with(".ibb"));
        let is_named_as_log =
            is_innodb_log || (!is_index && stem_and_number(&file.name).is_some_and(is_missing));
        file.incidental && !is_log(file) && !is_named_as_log
    };
    listed.extract_if(.., is_stranger).collect()
}

fn passed_over(mut strangers: Vec<Listed>) -> Vec<Problem> {
    strangers.retain(|file| !file.name.ends_with(".index"));
    let notice =
        |message: String| Error::new(ErrorKind::NotABinlog.code(), message, ErrorKind::NotABinlog.remedy());
    let own = |file: &Listed| {
        file.head.clone().err().unwrap_or_else(|| notice("this is no log, and is passed over".into()))
    };
    // An inner archive may hold logs, so it is always named.
    let is_archive =
        |file: &mut Listed| file.head.as_ref().is_err_and(|it| it.code == ErrorKind::Archive.code());
    let mut named: Vec<_> = strangers.extract_if(.., is_archive).collect();
    if strangers.len() <= MOST_NAMED {
        named.append(&mut strangers);
    }
    let mut notices: Vec<Problem> = named.iter().map(|file| own(file).in_file(&file.name).into()).collect();
    if !strangers.is_empty() {
        let names: Vec<_> = strangers.iter().take(MOST_NAMED).map(|file| file.name.as_str()).collect();
        let subject = counted_with_verb(strangers.len() as u64, "file", ["is", "are"]);
        notices
            .push(notice(format!("{subject} no logs, and passed over, such as {}", names.join(", "))).into());
    }
    notices
}

/// Among the host's files, but for those at the places in `left_out`.
pub(super) async fn choose(host: &impl Host, left_out: &[usize]) -> Result<Chosen> {
    let mut listed = list(host, FileRole::Log, left_out, |head| has_magic(head) || is_key_file(head)).await?;
    let keys = Keys::read(host, &mut listed).await?;
    let mut chosen = Chosen { notices: passed_over(take_strangers(&mut listed)), ..Chosen::default() };
    let (mut probes, is_alone) = (Vec::new(), listed.len() == 1);
    for file in listed {
        let name = file.name.clone();
        match Probe::of(host, file, &keys, is_alone).await.map_err(|error| error.in_file(&name)) {
            Ok(probe) => probes.push(probe),
            Err(error) if error.code == Error::CANCELLED || is_alone => return Err(error),
            Err(error) if error.code == ErrorKind::IndexFile.code() => chosen.notices.push(error.into()),
            Err(error) => chosen.problems.push(error.into()),
        }
    }
    chosen.notices.extend(take_relay_logs(&mut probes));
    let mut kept = without_copies(host, probes, &mut chosen).await?;
    sort(&mut kept);
    for at in 1..kept.len() {
        kept[at].file.follows_on = are_neighbours(&kept[at - 1], &kept[at]);
    }
    chosen.files = kept.into_iter().map(|probe| probe.file).collect();
    Ok(chosen)
}

/// A replica's data folder has each transaction twice.
fn take_relay_logs(probes: &mut Vec<Probe>) -> Option<Problem> {
    probes.iter().find(|probe| probe.incidental && !probe.relay && probe.description.is_some())?;
    let taken: Vec<_> = probes.extract_if(.., |probe| probe.incidental && probe.relay).collect();
    let message = format!(
        "{} beside the binlogs, and left out",
        counted_with_verb(taken.len() as u64, "relay log", ["lies", "lie"])
    );
    Some(
        Error::new("relayLogsLeftOut", message, "Open the relay logs alone to see them.")
            .in_file(&taken.first()?.file.name)
            .into(),
    )
}

async fn without_copies(host: &impl Host, probes: Vec<Probe>, chosen: &mut Chosen) -> Result<Vec<Probe>> {
    let mut kept: Vec<Probe> = Vec::new();
    let mut by_creation: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for mut probe in probes {
        let peers = by_creation.entry(probe.file.birth).or_default();
        let Some(&original) = peers.iter().find(|&&peer| are_copies(&kept[peer], &probe)) else {
            peers.push(kept.len());
            kept.push(probe);
            continue;
        };
        if !kept[original].is_whole
            && (probe.is_whole
                || completeness(host, &probe).await? > completeness(host, &kept[original]).await?)
        {
            std::mem::swap(&mut kept[original], &mut probe);
        }
        let message = format!("this is a copy of {}, and is left out", kept[original].file.name);
        let notice = Error::new("duplicateFile", message, "Nothing: each transaction is counted once.");
        chosen.notices.push(notice.in_file(&probe.file.name).into());
        chosen.copies.extend(probe.file.member.is_none().then_some(probe.file.stack.file));
    }
    Ok(kept)
}

/// Server by server, each in its own sequence. A file's time of creation is the last resort: it is that of the
/// statement that filled the file before, which may have begun long ago or on another server.
#[cold]
fn sort(probes: &mut Vec<Probe>) {
    // A file whose description is damaged is taken to be of the same server as the others.
    let any_server = probes.iter().find_map(Probe::server);
    let server = |probe: &Probe| probe.server().or(any_server);
    let mut servers = FxHashMap::default();
    for probe in probes.iter() {
        let (earliest, numbers, in_sequence) =
            servers.entry(server(probe)).or_insert((u32::MAX, FxHashSet::default(), true));
        *earliest = probe.created().unwrap_or(u32::MAX).min(*earliest);
        *in_sequence &= probe.number.is_some_and(|number| numbers.insert(number));
    }
    let key = |probe: &Probe| {
        let (earliest, _, in_sequence) = servers[&server(probe)];
        let gtids: u128 = probe.previous_gtids.runs().map(|(_, run)| u128::from(*run.end())).sum();
        // A file with no last event is its server's newest.
        let (number, name) = (probe.number.unwrap_or(u64::MAX), probe.file.name.clone());
        (
            earliest,
            server(probe),
            in_sequence.then_some(number),
            gtids,
            probe.created(),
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
    // A copy that was cut may end in zeros, or in a block that cannot be decrypted.
    let sure = |probe: &Probe| {
        let end = probe.head.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        end.saturating_sub(usize::from(probe.file.stack.is_encrypted()) * MariaDbCipher::OVERLAP_BYTES)
    };
    let same_bytes =
        a.head[..sure(a)].iter().zip(&b.head[..sure(b)]).skip(FIRST_BODY_AT).all(|(a, b)| a == b);
    a.description.is_some() && same_number && same_bytes
}

/// Of two copies, one may have been taken while the server still wrote to the file, or may be cut short.
async fn completeness(host: &impl Host, probe: &Probe) -> Result<(u64, bool, bool, bool)> {
    let closed = probe.description.is_some_and(|description| description.flags & Header::IN_USE == 0);
    Ok((
        probe.bytes(host).await?,
        closed,
        probe.file.stack.is_plain(),
        sequence_number(&probe.file.name).is_some(),
    ))
}

fn are_neighbours(a: &Probe, b: &Probe) -> bool {
    // A file that is too young to have its description may be a relay log too.
    (b.description.is_none() || (b.relay && a.server() == b.server()))
        && a.number.zip(b.number).is_none_or(|(a, b)| a.checked_add(1) == Some(b))
}
