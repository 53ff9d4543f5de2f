//! Lag that a replica's own log records.

use binlogscope_log::{Log, Selection};
use binlogscope_schema::TableName;
use binlogscope_text::{format_duration, format_share, format_zoned_second};
use rustc_hash::FxHashMap;

use super::finding::{Finding, FindingCode, Offenders};

/// Far above the network's delay, and the drift of clocks that are kept in step.
const LEAST_LAG_MICROS: u64 = 10_000_000;

pub(super) fn finding(log: &Log, selection: &Selection) -> Option<Finding> {
    let (index, all) = (&log.index, Selection::of_range(0..log.len()));
    // A source logs both times alike, and other servers no original one. The column holds each time plus one.
    if [0, index.time.sum(&all).wrapping_add(log.len() as u64)].contains(&index.original_time.sum(&all)) {
        return None;
    }

    let (mut times, mut original_times) = (index.time.scan(), index.original_time.scan());
    let (mut worst, mut last) = (Offenders::default(), None);
    // While the replica is behind, the time since its last commit went into the next transaction.
    let (mut busy, mut by_table) = (0, FxHashMap::<u32, u64>::default());
    for id in selection.ids() {
        let (time, Some(original)) = (times.get(id), original_times.get_optional(id)) else { continue };
        let spent = time.saturating_sub(last.replace(time).unwrap_or(time).max(original));
        if time.saturating_sub(original) >= LEAST_LAG_MICROS {
            worst.add(id, time - original);
            busy += spent;
            let largest = log.table_changes(id).max_by_key(|changes| changes.rows());
            largest
                .iter()
                .for_each(|it| *by_table.entry(log.table_of_map[it.map as usize]).or_default() += spent);
        }
    }
    let &(lag, id) = worst.worst.first()?;
    let table =
        by_table.into_iter().max_by_key(|&(map, spent)| (spent, map)).filter(|&(_, spent)| 2 * spent > busy);
    let table = table.map(|(map, spent)| (TableName::of(&log.maps[map as usize]).to_string(), spent));
    let cause = table.iter().map(|(name, spent)| {
        format!(
            " While it was behind, {} of its time passed before commits to {name}.",
            format_share(*spent, busy)
        )
    });
    let (lag, time) = (format_duration(lag as f64), format_zoned_second(index.time.get(id)));
    let finding = worst.finding(
        FindingCode::ReplicaLag,
        format!("This replica was {lag} behind"),
        format!("That was at {time}, if its clock agrees with its source's.{}", cause.collect::<String>()),
        "Unless it was stopped or is delayed on purpose, look for a large transaction or a table without a \
         primary key. The replication view shows the lag over time.",
    );
    Some(Finding { tables: table.into_iter().map(|(name, _)| name).collect(), ..finding })
}
