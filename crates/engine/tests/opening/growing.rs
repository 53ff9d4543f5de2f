//! However a log grows, it ends as the one that is opened whole.

use binlogscope_log::{FileRole, Filter, Log, MemoryHost, extend, find_statements};
use pollster::block_on;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{codes, fixture, host_of, open, set, transactions};

type Files = Vec<(String, Vec<u8>)>;

/// The files as they were when so many of their bytes had been written.
fn written(files: &Files, mut bytes: usize, keys: &Option<Vec<u8>>) -> MemoryHost {
    let mut host = keys
        .iter()
        .fold(MemoryHost::default(), |host, keys| host.with_role(FileRole::Keyring, "keys", keys.clone()));
    for (name, contents) in files {
        host = host.with_file(name, &contents[..bytes.min(contents.len())]);
        let Some(left) = bytes.checked_sub(contents.len()) else { break };
        bytes = left;
    }
    host
}

fn sets() -> Vec<(Files, Option<Vec<u8>>)> {
    let one = |name: &str| vec![("binlog.000001".to_owned(), fixture(&format!("{name}.binlog")))];
    let plain = [
        set("mysql84-xa"),
        set("mysql84-relay"),
        set("mariadb-relay"),
        one("mysql84-large-payload"),
        one("mysql57-boundaries"),
    ];
    let encrypted = ["encrypted/mariadb-cbc", "encrypted/mysql80-plugin"]
        .map(|name| (one(name), Some(fixture(&format!("{name}.keyring")))));
    plain.into_iter().map(|files| (files, None)).chain(encrypted).collect()
}

fn state(log: &Log) -> impl PartialEq + std::fmt::Debug + use<> {
    let files: Vec<_> =
        log.files.iter().map(|it| (it.bytes, it.valid_end, it.ending.clone(), it.formats.clone())).collect();
    (transactions(log), files, log.ddl.len(), log.problems.clone(), log.notices.clone())
}

proptest! {
    #![proptest_config(Config { cases: 30, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_step_equals_opening_the_files_anew(mut shares in prop::collection::vec(0.0..1.0_f64, 1..7)) {
        shares.sort_by(f64::total_cmp);
        for (files, keys) in sets() {
            let total: usize = files.iter().map(|file| file.1.len()).sum();
            let start = 700.min(files[0].1.len());
            let mut log = open(&written(&files, start, &keys));
            for share in shares.iter().chain(&[1.0]) {
                let host = written(&files, start + ((total - start) as f64 * share) as usize, &keys);
                block_on(extend(&mut log, &host, &|_| ())).unwrap();
                prop_assert_eq!(transactions(&log), transactions(&open(&host)));
            }
            prop_assert_eq!(state(&log), state(&open(&written(&files, total, &keys))));
        }
    }
}

#[test]
fn another_log_is_not_taken_for_a_newer_copy_or_the_next_file() {
    let files = set("mysql84-xa");
    let other = fixture("mysql84-concurrent.binlog");
    for host in [
        MemoryHost::default().with_file(&files[0].0, other.clone()),
        host_of(&files[..1]).with_file("binlog.000009", other),
        host_of(&[files[0].clone(), files[2].clone()]),
    ] {
        let mut log = open(&host_of(&files[..1]));
        let before = state(&log);
        let error = block_on(extend(&mut log, &host, &|_| ())).unwrap_err();
        assert!(["fileChanged", "cannotExtend"].contains(&&*error.code), "{error}");
        assert_eq!(state(&log), before);
    }
    let mut log = open(&MemoryHost::default().with_file("half", &files[0].1[..1000]));
    block_on(extend(
        &mut log,
        &MemoryHost::default().with_file("half", &files[0].1[..1000]).with_file("whole", files[0].1.clone()),
        &|_| (),
    ))
    .unwrap();
    assert_eq!((log.len(), codes(&log.problems)), (open(&host_of(&files[..1])).len(), vec![]));
}

#[test]
fn an_encrypted_log_may_be_met_at_any_length() {
    let files = vec![("binlog.000001".to_owned(), fixture("encrypted/mariadb118-ctr.binlog"))];
    let keys = Some(fixture("encrypted/mariadb118-ctr.keyring"));
    let whole = written(&files, usize::MAX, &keys);
    for length in (250..400).step_by(3) {
        match block_on(binlogscope_log::open(&written(&files, length, &keys), None, &|_| ())) {
            Ok(mut log) => {
                block_on(extend(&mut log, &whole, &|_| ())).unwrap();
                assert_eq!(state(&log), state(&open(&whole)), "{length}");
            }
            Err(error) => assert_eq!(error.code, "truncated", "{length}"),
        }
    }
}

#[test]
fn a_copy_that_was_left_out_does_not_hinder_the_next_file() {
    let mut files = set("mysql84-xa");
    files.insert(1, ("binlog.000001.gz".into(), crate::files::gzip(&files[0].1)));
    let mut log = open(&host_of(&files[..3]));
    block_on(extend(&mut log, &host_of(&files), &|_| ())).unwrap();
    assert_eq!(transactions(&log), transactions(&open(&host_of(&files))));
}

#[test]
fn statements_are_sought_only_in_what_a_log_has_gained() {
    let whole = fixture("mariadb-statement.binlog");
    let filter = Filter { statement: Some("insert".into()), ..Filter::default() };
    let found = |log: &Log, bytes: &[u8]| {
        block_on(find_statements(log, &MemoryHost::new(bytes), &filter)).unwrap();
        log.select(&filter).unwrap().ids().collect::<Vec<_>>()
    };
    let anew = open(&MemoryHost::new(whole.clone()));
    let all = found(&anew, &whole);
    let cut = anew.index.start(all[all.len() / 2]).offset as usize;
    let mut log = open(&MemoryHost::new(&whole[..cut]));
    assert!(all.len() > 1 && found(&log, &whole) == all[..all.len() / 2]);

    block_on(extend(&mut log, &MemoryHost::new(whole.clone()), &|_| ())).unwrap();
    assert!(log.select(&filter).is_err());
    let mut wiped = whole.clone();
    wiped[anew.index.start(0).offset as usize..cut].fill(0);
    assert_eq!(found(&log, &wiped), all);
}
