//! The `mysqlbinlog` command that prints the chosen transactions.

use std::ops::RangeInclusive;

use binlogscope_log::{Filter, Log, Selection, mysqlbinlog};
use binlogscope_text::{Error, Result, is_control_or_bidi};

/// Past these, a command is no longer one to read and paste.
const MAX_COMMANDS: usize = 50;
const MAX_GTID_SET_BYTES: usize = 16 << 10;

fn no_command(reason: &str) -> Error {
    let message = format!("no mysqlbinlog command is equivalent, since {reason}");
    Error::new("noCommand", message, "Export a binlog slice, and give that to mysqlbinlog.")
}

/// The runs of transactions that follow each other with no damage between them.
fn runs(log: &Log, selection: &Selection) -> impl Iterator<Item = RangeInclusive<usize>> {
    let (mut ids, after_damage) = (selection.ids().peekable(), log.after_damage());
    std::iter::from_fn(move || {
        let first = ids.next()?;
        let mut last = first;
        while let Some(next) = ids.next_if(|&id| id == last + 1 && !after_damage.contains(&id)) {
            last = next;
        }
        Some(first..=last)
    })
}

/// The option that picks the selection out of `span`, if it is sound and every transaction there has a GTID of MySQL's.
fn gtid_option(log: &Log, selection: &Selection, span: RangeInclusive<usize>) -> Option<String> {
    let has_gtid = |id| {
        let record = log.record(id);
        record.gtid.is_some() && !log.files[record.start.file].format().is_mariadb()
    };
    let is_sound = log.after_damage().iter().all(|id| id == span.start() || !span.contains(id));
    (is_sound && span.clone().all(has_gtid)).then_some(())?;
    let mut others = Selection::of_range(*span.start()..span.end() + 1);
    others.retain(|id| !selection.contains(id));
    let options = [("include", selection), ("exclude", &others)]
        .map(|(verb, ids)| format!("--{verb}-gtids={}", log.index.gtid_set(ids)));
    options.into_iter().min_by_key(String::len).filter(|option| option.len() <= MAX_GTID_SET_BYTES)
}

fn command(log: &Log, ids: RangeInclusive<usize>, option: Option<String>) -> Result<String> {
    let (start, end) = (log.record(*ids.start()).start, log.end(*ids.end()));
    let files = &log.files[start.file..=end.file];
    if files.iter().any(|file| !file.stack.is_plain()) {
        return Err(no_command("it cannot read a compressed, archived or encrypted file"));
    }
    if files.iter().any(|file| file.path_or_name().contains(is_control_or_bidi)) {
        return Err(no_command("a file's name has a control character"));
    }
    let mut options =
        vec![format!("--start-position={}", start.offset), format!("--stop-position={}", end.offset)];
    options.extend(option);
    Ok(mysqlbinlog::command(files, &options))
}

/// A command for a POSIX shell that prints the same whole transactions as a binlog slice holds.
///
/// It goes by positions and GTIDs, since `mysqlbinlog` filters times and databases by other rules than ours.
pub fn mysqlbinlog_command(log: &Log, filter: &Filter) -> Result<String> {
    let selection = log.select(filter)?;
    let runs: Vec<_> = runs(log, &selection).take(MAX_COMMANDS + 1).collect();
    let (Some(first), Some(last)) = (selection.first_from(0), selection.last()) else {
        return Err(no_command("no transaction is chosen"));
    };
    if runs.len() == 1 {
        return command(log, first..=last, None);
    }
    if let Some(option) = gtid_option(log, &selection, first..=last) {
        return command(log, first..=last, Some(option));
    }
    if runs.len() > MAX_COMMANDS {
        return Err(no_command("the chosen transactions lie in too many separate places"));
    }
    let commands = runs.into_iter().map(|run| command(log, run, None)).collect::<Result<Vec<_>>>()?;
    Ok(format!("( {} )", commands.join(" &&\n  ")))
}
