//! The `mysqlbinlog` command that prints the chosen transactions.

use std::ops::RangeInclusive;

use binlogscope_analyze::typed::is_obeyed;
use binlogscope_analyze::{Error, Filter, Log, Result, Selection};

/// Past these, a command is no longer one to read and paste.
const MAX_COMMANDS: usize = 50;
const MAX_GTID_SET_BYTES: usize = 16 << 10;

fn no_command(reason: &str) -> Error {
    let message = format!("no mysqlbinlog command is equivalent, since {reason}");
    Error::new("noCommand", message, "Export a binlog slice, and give that to mysqlbinlog.")
}

/// One word for a POSIX shell.
fn shell_word(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./:,".contains(&byte)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', "'\\''"))
}

/// The runs of consecutive ids.
fn runs(selection: &Selection) -> impl Iterator<Item = RangeInclusive<usize>> {
    let mut ids = selection.ids().peekable();
    std::iter::from_fn(move || {
        let first = ids.next()?;
        let mut last = first;
        while let Some(next) = ids.next_if_eq(&(last + 1)) {
            last = next;
        }
        Some(first..=last)
    })
}

/// The option that picks the selection out of `span`, if every transaction there has a GTID of MySQL's.
fn gtid_option(log: &Log, selection: &Selection, span: RangeInclusive<usize>) -> Option<String> {
    let has_gtid = |id| {
        let record = log.record(id);
        record.gtid.is_some() && !log.files[record.start.file].format().is_mariadb()
    };
    span.clone().all(has_gtid).then_some(())?;
    let mut others = Selection::of_range(*span.start()..span.end() + 1);
    others.retain(|id| !selection.contains(id));
    let options = [("include", selection), ("exclude", &others)]
        .map(|(verb, ids)| format!("--{verb}-gtids={}", shell_word(&log.gtid_set(ids).to_string())));
    options.into_iter().min_by_key(String::len).filter(|option| option.len() <= MAX_GTID_SET_BYTES)
}

fn command(log: &Log, ids: RangeInclusive<usize>, option: Option<String>) -> Result<String> {
    let (start, end) = (log.record(*ids.start()).start, log.end(*ids.end()));
    let files = &log.files[start.file..=end.file];
    let program = if files[0].format().is_mariadb() { "mariadb-binlog" } else { "mysqlbinlog" };
    let mut words = vec![
        program.to_owned(),
        format!("--start-position={}", start.offset),
        format!("--stop-position={}", end.offset),
    ];
    words.extend(option);
    for file in files {
        if file.wrapper.is_some() {
            return Err(no_command("it cannot read a compressed file"));
        }
        if file.name.contains(is_obeyed) {
            return Err(no_command("a file's name has a control character"));
        }
        let prefix = if file.name.starts_with('-') { "./" } else { "" };
        words.push(shell_word(&format!("{prefix}{}", file.name)));
    }
    Ok(words.join(" "))
}

/// A command for a POSIX shell that prints the same whole transactions as a binlog slice holds.
///
/// It goes by positions and GTIDs, since `mysqlbinlog` filters times and databases by other rules than ours.
pub fn mysqlbinlog_command(log: &Log, filter: &Filter) -> Result<String> {
    let selection = log.select(filter)?;
    let runs: Vec<_> = runs(&selection).take(MAX_COMMANDS + 1).collect();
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
