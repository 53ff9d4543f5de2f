use binlogscope_simulate::replication::GroupEvidence::{CommitId, Timestamp, Unknown};
use binlogscope_simulate::replication::{
    CommitRecord, GroupCommit, GroupEvidence, GroupResult, GroupSettings,
};

fn groups(commits: impl IntoIterator<Item = (u64, u64, GroupEvidence)>) -> GroupResult {
    let mut model = GroupCommit::new(&GroupSettings::default());
    for (transaction, (time, bytes, evidence)) in (0..).zip(commits) {
        model.push(&CommitRecord { transaction, time, bytes, evidence });
    }
    model.finish()
}

fn bins(result: &GroupResult) -> Vec<(u64, u64, u64)> {
    result.histogram.iter().filter(|bin| bin.groups > 0).map(|bin| (bin.min, bin.max, bin.groups)).collect()
}

#[test]
fn commit_ids_give_exact_groups_and_lone_commits_never_merge() {
    let result = groups(
        [None, None, Some(4), Some(4), Some(9), Some(9), Some(9), None].map(|id| (0, 0, CommitId(id))),
    );
    assert_eq!((result.groups, result.exact), (5, true));
    assert_eq!(bins(&result), [(1, 1, 3), (2, 2, 1), (3, 3, 1)]);
    assert_eq!((result.sizes.max, result.sizes.max_transaction), (3, Some(4)));
}

#[test]
fn timestamps_split_where_the_gap_is_over_the_limit() {
    // Gaps of 100, 100, 101 and 5: only the third splits.
    let result = groups([0, 100, 200, 301, 306].map(|time| (time, 300, Timestamp)));
    assert_eq!((result.groups, result.exact), (2, false));
    assert_eq!(bins(&result), [(2, 2, 1), (3, 3, 1)]);
}

#[test]
fn a_large_transaction_widens_the_gap_after_it() {
    // A megabyte allows 100 + 1,000 microseconds.
    assert_eq!(groups([(0, 1_000_000, Timestamp), (1100, 0, Timestamp)]).groups, 1);
    assert_eq!(groups([(0, 1_000_000, Timestamp), (1101, 0, Timestamp)]).groups, 2);
}

#[test]
fn a_clock_that_is_set_back_splits() {
    assert_eq!(groups([9000, 1000].map(|time| (time, 0, Timestamp))).groups, 2);
}

#[test]
fn large_groups_share_doubling_bins() {
    let result = groups(
        [(1, 8), (2, 9), (3, 16), (4, 33)]
            .iter()
            .flat_map(|&(id, size)| vec![(0, 0, CommitId(Some(id))); size]),
    );
    assert_eq!(bins(&result), [(8, 8, 1), (9, 16, 2), (33, 64, 1)]);
}

#[test]
fn syncs_and_rates_follow_from_the_mean_group() {
    // Groups of 4 and a sync of 1 ms.
    let result = groups((0..8).map(|commit| (0, 0, CommitId(Some(commit / 4)))));
    let scenarios: Vec<_> = result
        .scenarios
        .iter()
        .map(|s| (s.grouped, s.engine_synced, s.syncs_per_transaction, s.commits_per_second))
        .collect();
    let expected = [
        (false, true, 2.0, 500.0),
        (false, false, 1.0, 1000.0),
        (true, true, 0.5, 2000.0),
        (true, false, 0.25, 4000.0),
    ];
    assert_eq!(scenarios, expected);
}

#[test]
fn commits_without_evidence_are_not_guessed_at() {
    let result = groups([(0, 0, Unknown); 3]);
    assert_eq!((result.groups, result.unknown_transactions, result.exact), (0, 3, false));
    assert!(result.scenarios.iter().all(|scenario| !scenario.grouped));
    assert!(!groups([(0, 0, Unknown), (0, 0, CommitId(None))]).exact);
}
