//! GTIDs as numbers in sequences, which is how MySQL's and MariaDB's can be compared alike.

use binlogscope_decode::{GtidSet, GtidSource};
use binlogscope_log::LogFile;

/// What counts a GTID's number up. The servers of a MariaDB domain share one sequence, kept here as server 0.
pub(super) fn sequence_of(source: GtidSource) -> GtidSource {
    match source {
        GtidSource::MariaDb { domain, .. } => GtidSource::MariaDb { domain, server_id: 0 },
        mysql => mysql,
    }
}

/// The numbers that these GTIDs use in each sequence.
pub(super) fn by_sequence(gtids: &GtidSet) -> GtidSet {
    let mut numbers = GtidSet::default();
    gtids.runs().for_each(|(source, run)| numbers.insert(sequence_of(source), run));
    numbers
}

/// The numbers that a server in this state has used: a MariaDB position stands for all before it too.
pub(super) fn history_of(state: &GtidSet) -> GtidSet {
    let mut numbers = GtidSet::default();
    for (source, run) in state.runs() {
        let first = if is_mariadb(source) { 1 } else { *run.start() };
        numbers.insert(sequence_of(source), first..=*run.end());
    }
    numbers
}

/// The numbers that these files say were logged before them.
pub(super) fn logged_before(files: &[LogFile]) -> GtidSet {
    let mut numbers = GtidSet::default();
    files.iter().flat_map(|file| &file.previous_gtids).for_each(|state| numbers.extend(&history_of(state)));
    numbers
}

pub(super) fn is_mariadb(source: GtidSource) -> bool {
    matches!(source, GtidSource::MariaDb { .. })
}

/// Numbers by sequence. Which MariaDB server used one is not known, so a star stands for it.
pub(super) fn spell_numbers(numbers: &GtidSet) -> String {
    let spell =
        |entry: &str| if entry.contains(':') { entry.into() } else { entry.replacen("-0-", "-*-", 1) };
    numbers.to_string().split(',').map(spell).collect::<Vec<String>>().join(",")
}
