//! Each query against the plain list of transactions.

use std::collections::BTreeMap;

use binlogscope_log::find;
use binlogscope_log::{
    Filter, FilterOperation, Flag, Log, MemoryHost, Metric, SizeRange, SortKey, Transaction, table_summaries,
};
use binlogscope_reports::ddl::{DdlRequest, ddl_page};
use binlogscope_reports::list::{ListRequest, list};
use binlogscope_reports::locate::{LocateRequest, locate};
use binlogscope_reports::sizes::{SizesRequest, sizes};
use binlogscope_reports::timeline::{TimelineRequest, timeline};

use crate::{fixture, host_of, open, server_answers, set, transactions};

fn sample() -> Log {
    open(&MemoryHost::new(fixture("../../web/app/sample.binlog")))
}

fn assert_selects(log: &Log, filter: Filter, passes: impl Fn(&Transaction) -> bool) {
    let expected: Vec<usize> =
        transactions(log).into_iter().filter(passes).map(|transaction| transaction.id).collect();
    assert!(!expected.is_empty() && expected.len() < log.len(), "{filter:?} proves nothing");
    assert_eq!(log.select(&filter).unwrap().ids().collect::<Vec<_>>(), expected, "{filter:?}");
}

#[test]
fn filters_choose_whole_transactions() {
    let log = &sample();
    let (from, to, all) = (Transaction::of(log, 100), Transaction::of(log, 900), Filter::default);
    let times = Filter { start_time: Some(from.time), stop_time: Some(to.time), ..all() };
    assert_selects(log, times, |t| (from.time..to.time).contains(&t.time));
    let positions = Filter { start_position: Some(from.offset - 1), stop_position: Some(to.offset), ..all() };
    assert_selects(log, positions, |t| (100..900).contains(&t.id));
    let size = SizeRange { metric: Metric::Rows, min: Some(2), max: Some(240) };
    assert_selects(log, Filter { size: Some(size), ..all() }, |t| (2..=240).contains(&t.rows));

    let uuid = from.gtid.as_ref().unwrap().split(':').next().unwrap();
    let (include_gtids, exclude_gtids) = (Some(format!("{uuid}:5-9:20")), Some(format!("{uuid}:7")));
    let has_gtid =
        |t: &Transaction| [5, 6, 8, 9, 20].iter().any(|number| t.gtid == Some(format!("{uuid}:{number}")));
    assert_selects(log, Filter { include_gtids, exclude_gtids, ..all() }, has_gtid);

    for name in ["carts", "shop.carts", "`shop`.`carts`"] {
        let deletes = Filter {
            tables: Some(vec![name.into()]),
            operations: Some(vec![FilterOperation::Delete]),
            ..all()
        };
        assert_selects(log, deletes, |t| {
            t.tables.iter().any(|table| table.name == "carts" && table.deleted > 0)
        });
    }
    assert_selects(log, Filter { operations: Some(vec![FilterOperation::Ddl]), ..all() }, |t| {
        t.traits.contains(&Flag::Ddl)
    });
    assert!(log.select(&Filter { databases: Some(vec!["other".into()]), ..all() }).unwrap().is_empty());
}

#[test]
fn tables_of_one_size_are_listed_by_name() {
    let tables =
        table_summaries(&open(&MemoryHost::new(fixture("mariadb-boundaries.binlog"))), &Filter::default())
            .unwrap();
    assert!(tables.is_sorted_by_key(|table| (std::cmp::Reverse(table.bytes), &table.name)));
    assert!(tables.windows(2).any(|pair| pair[0].bytes == pair[1].bytes));
}

#[test]
fn a_table_filter_keeps_that_tables_ddl() {
    let filter = Filter { tables: Some(vec!["carts".into()]), ..Filter::default() };
    let statements = ddl_page(&sample(), &DdlRequest { filter, ..DdlRequest::default() }).unwrap().statements;
    assert!(!statements.is_empty() && statements.iter().all(|statement| statement.text.contains("carts")));
}

#[test]
fn pages_are_slices_of_the_sorted_list_and_ranks_are_places_in_it() {
    let log = sample();
    let mut by_bytes = transactions(&log);
    by_bytes.sort_by_key(|transaction| std::cmp::Reverse(transaction.bytes));
    let backwards: Vec<Transaction> = transactions(&log).into_iter().rev().collect();
    for (sort, expected) in [(SortKey::Bytes, by_bytes), (SortKey::Position, backwards)] {
        for start in [0, 1234, log.len() - 3] {
            let page = pollster::block_on(list(
                &log,
                &binlogscope_log::MemoryHost::default(),
                &ListRequest { sort, descending: true, start, count: Some(10), ..ListRequest::default() },
            ));
            assert_eq!(page.unwrap().transactions, expected[start..log.len().min(start + 10)]);
            let target = expected[start].gtid.clone().unwrap();
            let located =
                locate(&log, &LocateRequest { target, sort, descending: true, ..LocateRequest::default() });
            assert_eq!(located.unwrap().rank, Some(start));
        }
    }
}

#[test]
fn any_byte_of_a_transaction_finds_it() {
    let log = open(&host_of(&set("mysql84-xa")));
    for Transaction { id, file, offset, bytes, .. } in transactions(&log) {
        assert_eq!(
            [offset, offset + bytes - 1].map(|at| find(&log, &format!("{file}:{at}"))),
            [Ok(id), Ok(id)]
        );
    }
    assert_eq!(find(&log, "490").unwrap_err().message, "490 could be in any of 3 files");
    let log = sample();
    assert_eq!([find(&log, "# at 4"), find(&log, "#1"), find(&log, "#2,375")], [Ok(0), Ok(0), Ok(2374)]);
    for target in ["999,999,999", "#0", "#9999"] {
        assert_eq!(find(&log, target).unwrap_err().code, "notFound");
    }
    assert_eq!(find(&log, "soon").unwrap_err().code, "badRequest");
}

#[test]
fn percentiles_are_those_of_the_servers_sizes() {
    let (log, answers) = (sample(), server_answers("sample"));
    for (metric, key) in [(Metric::Bytes, "bytes"), (Metric::Rows, "rows")] {
        let mut all: Vec<u64> =
            answers["transactions"].as_array().unwrap().iter().map(|t| t[key].as_u64().unwrap()).collect();
        all.sort_unstable();
        let sizes = sizes(&log, &SizesRequest { metric, ..SizesRequest::default() }).unwrap();
        assert_eq!(
            [sizes.p50, sizes.p99, sizes.max],
            [50, 99, 100].map(|percent| all[(all.len() * percent).div_ceil(100) - 1])
        );
        for bin in &sizes.histogram {
            assert_eq!(
                bin.count,
                all.iter().filter(|size| (bin.min..=bin.max).contains(size)).count() as u64
            );
        }
        assert_eq!(sizes.over_time.iter().map(|point| point.count).sum::<u64>(), all.len() as u64);
    }
}

#[test]
fn throughput_peaks_do_not_depend_on_the_resolution() {
    let log = sample();
    let mut per_second = BTreeMap::new();
    transactions(&log)
        .iter()
        .for_each(|transaction| *per_second.entry(transaction.time / 1_000_000).or_insert(0) += 1);
    let span = per_second.keys().last().unwrap() - per_second.keys().next().unwrap() + 1;
    for buckets in [1, 7, 5000] {
        let rate = timeline(&log, &TimelineRequest { buckets: Some(buckets), ..TimelineRequest::default() })
            .unwrap()
            .transactions;
        assert_eq!(
            (Some(&rate.peak), per_second[&(rate.peak_time / 1_000_000)]),
            (per_second.values().max(), rate.peak)
        );
        assert_eq!(rate.mean, log.len() as f64 / span as f64);
        assert!(rate.per_second.len() <= buckets);
    }
}

#[test]
fn a_tables_sums_are_those_of_the_listed_transactions() {
    let log = sample();
    let from = |id: usize| Filter { start_position: Some(log.record(id).start.offset), ..Filter::default() };
    let carts = |filter| Filter { tables: Some(vec!["carts".into()]), ..filter };
    for filter in [from(100), from(2000), carts(Filter::default()), carts(from(100))] {
        let listed: Vec<_> =
            log.select(&filter).unwrap().ids().flat_map(|id| Transaction::of(&log, id).tables).collect();
        let tables = table_summaries(&log, &filter).unwrap();
        assert!(tables.iter().any(|table| table.name == "carts"));
        for table in tables {
            let own = || listed.iter().filter(|it| it.name == table.name);
            let sums = own().fold([0; 4], |[a, b, c, d], it| {
                [a + it.inserted, b + it.updated, c + it.deleted, d + it.bytes]
            });
            assert_eq!(
                ([table.inserted, table.updated, table.deleted, table.bytes], table.transactions),
                (sums, own().count())
            );
        }
    }
}
