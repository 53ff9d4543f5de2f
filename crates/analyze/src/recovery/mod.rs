//! What to do after a crash or a mistake. Everything here comes from the index.

mod engine;
mod file_ends;
mod numbering;
mod restore_point;
mod xa;

use binlogscope_decode::{GtidSet, GtidSource};

pub use engine::{EngineComparison, EngineRequest, EngineState, Replay, compare_engine};
pub use file_ends::{FileEnd, FileEnding, FileEnds, file_ends};
pub(crate) use numbering::Numbering;
pub use numbering::{GapCause, GtidDuplicate, GtidGap, GtidGaps, GtidGapsRequest, gtid_gaps};
pub use restore_point::{RestorePoint, RestoreRequest, restore_point};
pub(crate) use xa::xa_in_doubt;
pub use xa::{XaPair, XaReport, XaRequest, XaState, XaTransaction, xa, xa_pairs};

use crate::LogFile;

/// What counts a GTID's number up. The servers of a MariaDB domain share one sequence, kept here as server 0.
fn sequence_of(source: GtidSource) -> GtidSource {
    match source {
        GtidSource::MariaDb { domain, .. } => GtidSource::MariaDb { domain, server_id: 0 },
        mysql => mysql,
    }
}

/// The numbers that these GTIDs use in each sequence.
fn by_sequence(gtids: &GtidSet) -> GtidSet {
    let mut numbers = GtidSet::default();
    gtids.runs().for_each(|(source, run)| numbers.insert(sequence_of(source), run));
    numbers
}

/// The numbers that a server in this state has used: a MariaDB position stands for all before it too.
fn history_of(state: &GtidSet) -> GtidSet {
    let mut numbers = GtidSet::default();
    for (source, run) in state.runs() {
        let first = if is_mariadb(source) { 1 } else { *run.start() };
        numbers.insert(sequence_of(source), first..=*run.end());
    }
    numbers
}

/// The numbers that these files say were logged before them.
fn logged_before(files: &[LogFile]) -> GtidSet {
    let mut numbers = GtidSet::default();
    files.iter().flat_map(|file| &file.previous_gtids).for_each(|state| numbers.extend(&history_of(state)));
    numbers
}

fn is_mariadb(source: GtidSource) -> bool {
    matches!(source, GtidSource::MariaDb { .. })
}

/// Numbers by sequence. Which MariaDB server used one is not known, so a star stands for it.
fn spell_numbers(numbers: &GtidSet) -> String {
    let spell =
        |entry: &str| if entry.contains(':') { entry.into() } else { entry.replacen("-0-", "-*-", 1) };
    numbers.to_string().split(',').map(spell).collect::<Vec<String>>().join(",")
}
