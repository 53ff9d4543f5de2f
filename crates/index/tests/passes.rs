//! The passes take short cuts through whole blocks. Each must equal a plain loop over the records.

use std::collections::BTreeMap;

use binlogscope_decode::{Gtid, GtidSet, GtidSource};
use binlogscope_index::{
    CommitGroups, Index, Metric, Record, Selection, TableChanges, busy_seconds, commit_groups, commit_record,
    size_distribution,
};
use binlogscope_simulate::replication::{GroupCommit, GroupSettings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const COUNT: usize = 5000;
const MICROS: u64 = 1_000_000;

/// The same for the same two numbers, and unlike for any others.
fn scatter(id: usize, salt: u64) -> u64 {
    ((id as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ salt).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 24
}

/// From `mariadb_from` on, the transactions are MariaDB's.
fn index(salt: u64, step_micros: u64, maps: u64, mariadb_from: usize) -> Index {
    let mut index = Index::default();
    for id in 0..COUNT {
        let (random, is_mysql) = (scatter(id, salt), id < mariadb_from);
        let source = match is_mysql {
            true => GtidSource::MySql { uuid: [u8::from(random % 50 == 0); 16], tag: Default::default() },
            false => GtidSource::MariaDb { domain: 0, server_id: 1 },
        };
        let record = Record {
            bytes: random % (1 << (id / 300)) + 100,
            rows: 1 + (id as u64 / 2048) * (random % 9),
            time: 1_700_000_000 * MICROS + id as u64 * step_micros + random % (3 * step_micros),
            exact_time: is_mysql,
            gtid: Some(Gtid { source, number: 1 + id as u64 + id as u64 / 700 }),
            commit_id: (!is_mysql && random % 5 > 0).then_some(id as u64 / 4),
            ..Record::default()
        };
        let changes = |step| TableChanges {
            map: ((random + step) % maps) as u32,
            inserted: random % 2,
            updated: random % 3,
            deleted: step,
            bytes: random % 1000,
        };
        index.push(&record, record.start, None, &Vec::from_iter((0..random % 3).map(changes)));
    }
    index
}

fn check_times(index: &Index, selection: &Selection, records: &[Record]) {
    let mut seconds = BTreeMap::<u64, [u64; 3]>::new();
    for record in records {
        let sums = seconds.entry(record.time / MICROS).or_default();
        *sums = [sums[0] + 1, sums[1] + record.rows, sums[2] + record.bytes];
    }
    assert_eq!(busy_seconds(index, selection), Vec::from_iter(seconds));

    let (totals, times) = (index.totals(selection), records.iter().map(|record| record.time));
    assert_eq!((totals.start_time, totals.end_time), (times.clone().min(), times.max()));
    assert_eq!(totals.rows, records.iter().map(|record| record.rows).sum::<u64>());

    let mut model = GroupCommit::new(&GroupSettings::default());
    selection.ids().for_each(|id| model.push(&commit_record(index, id)));
    let result = model.finish();
    assert_eq!(
        commit_groups(index, selection),
        CommitGroups { count: Some(result.groups), exact: result.exact }
    );
}

fn check_sizes(index: &Index, selection: &Selection, records: &[Record]) {
    let mut sorted: Vec<u64> = records.iter().map(|record| record.bytes).collect();
    sorted.sort_unstable();
    let at = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100) - 1];
    let sizes = size_distribution(index, selection, Metric::Bytes, 2);
    assert_eq!((sizes.p50, sizes.p99, sizes.max), (at(50), at(99), at(100)));
    for bin in sizes.histogram {
        assert_eq!(bin.count, sorted.iter().filter(|size| (bin.min..=bin.max).contains(size)).count() as u64);
    }
    let (first, last) = index.time.bounds(selection).unwrap();
    let is_early = |time: u64| 2 * (time - first) < last - first + 1;
    let early = sizes.over_time.iter().filter(|point| is_early(point.time)).map(|point| point.count);
    assert_eq!(early.sum::<u64>(), records.iter().filter(|record| is_early(record.time)).count() as u64);
    assert!(sizes.over_time.iter().all(|point| index.bytes.get(point.id) == point.size));
}

fn check_tables(index: &Index, selection: &Selection, maps: usize) {
    let mut sums = vec![(TableChanges::default(), 0); maps];
    for changes in selection.ids().flat_map(|id| index.table_changes.of(id)) {
        let (sum, transactions) = &mut sums[changes.map as usize];
        sum.add(&changes);
        *transactions += 1;
    }
    // The second time, the sums of whole blocks are known.
    for _ in 0..2 {
        assert_eq!(index.table_changes.sums(selection, maps), sums);
    }
    let wanted = Vec::from_iter((0..maps).map(|map| map % 40 == 1));
    for operations in [[true; 3], [false, true, false]] {
        let passes = |it: TableChanges| {
            wanted[it.map as usize] && if operations[0] { it.rows() > 0 } else { it.updated > 0 }
        };
        let mut kept = selection.clone();
        index.table_changes.retain(&mut kept, &wanted, operations);
        assert!(kept.ids().eq(selection.ids().filter(|&id| index.table_changes.of(id).any(passes))));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(19),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_pass_equals_a_loop_over_the_records(
        salt: u64,
        step_micros in prop::sample::select(vec![7, 300, 900_000]),
        maps in prop::sample::select(vec![3, 500]),
        mariadb_from in prop::sample::select(vec![0, 2500, COUNT]),
        (start, thinned_from, share) in (0..1500usize, 0..COUNT, 1..9u64),
    ) {
        let index = index(salt, step_micros, maps, mariadb_from);
        let mut selection = Selection::of_range(start..COUNT);
        selection.retain(|id| id < thinned_from || scatter(id, !salt) % 10 < share);
        let records: Vec<Record> = selection.ids().map(|id| index.record(id)).collect();
        check_times(&index, &selection, &records);
        check_sizes(&index, &selection, &records);
        check_tables(&index, &selection, maps as usize);

        let mut set = GtidSet::default();
        records.iter().flat_map(|record| record.gtid).for_each(|it| set.insert(it.source, it.number..=it.number));
        prop_assert_eq!(index.gtid_set(&selection), set);
    }
}
