//! Dumps that do not say when they were made.

use super::*;

/// The history of a log in which `t` has rows before its statements and after them, with so many columns.
fn history(dump: &str, point: DumpPoint, statements: &[&str], widths: [u8; 2]) -> (History, Catalog) {
    let dump = Dump { point, ..read_dump(format!("CREATE DATABASE shop; USE shop; {dump}").as_bytes(), 99) };
    let (maps, uses) = (widths.map(|width| ints("t", width)), [(0, 0), (99, 1)]);
    History::of(TableRecord { statements: &logged(statements), maps: &maps, uses: &uses }, &[dump])
}

fn both_ends(columns: &str, point: DumpPoint, statements: &[&str], widths: [u8; 2]) -> String {
    let (_, catalog) = history(&format!("CREATE TABLE t ({columns})"), point, statements, widths);
    format!("{}, {}", names(&catalog, "t", widths[0], 0), names(&catalog, "t", widths[1], 99))
}

const GH_OST: &[&str] = &[
    "CREATE TABLE _t_gho LIKE t",
    "ALTER TABLE _t_gho ADD c INT FIRST",
    "RENAME TABLE t TO _t_del, _t_gho TO t",
    "DROP TABLE _t_del",
];
const PT_OSC: &[&str] = &[
    "CREATE TABLE _t_new (a INT, b INT)",
    "ALTER TABLE _t_new MODIFY b INT FIRST",
    "CREATE TRIGGER pt_osc_shop_t_ins AFTER INSERT ON t FOR EACH ROW REPLACE INTO shop._t_new (a) VALUES (NEW.a)",
    "RENAME TABLE t TO _t_old, _t_new TO t",
];
const SWAP: &[&str] = &["ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a"];

#[test]
fn statements_run_backwards_from_a_later_dump() {
    for (columns, statements, widths, expected) in [
        ("a INT, c INT, b INT", &["ALTER TABLE t ADD c INT AFTER a"][..], [2, 3], "a b, a c b"),
        ("a INT, c INT", &["ALTER TABLE t CHANGE b c INT"], [2, 2], "a b, a c"),
        ("c INT, a INT, b INT", GH_OST, [2, 3], "a b, c a b"),
        ("b INT, a INT", PT_OSC, [2, 2], "a b, b a"),
        ("a INT, c INT, d INT", &["ALTER TABLE t ADD c INT", "ALTER TABLE t ADD d INT"], [1, 3], "a, a c d"),
        ("a INT, c INT", &["ALTER TABLE t ADD c INT", "ALTER TABLE t ADD d INT"], [1, 3], "a, a c d"),
        ("a INT, c INT", &["ALTER TABLE t ADD IF NOT EXISTS c INT"], [2, 2], "a c, a c"),
    ] {
        assert_eq!(both_ends(columns, DumpPoint::Unknown, statements, widths), expected, "{statements:?}");
    }
}

#[test]
fn two_readings_that_differ_give_no_names() {
    for (columns, statements, widths, expected) in [
        ("a INT, b INT", SWAP, [2, 2], "@1 @2, @1 @2"),
        ("a INT, b INT", &["ALTER TABLE t DROP c"], [3, 2], "@1 @2 @3, a b"),
        ("b INT, a INT", &[PT_OSC[0], PT_OSC[1], PT_OSC[3]], [2, 2], "@1 @2, b a"),
        ("a INT, b INT", &["DROP TABLE t", "CREATE TABLE t (a INT, b INT)"], [2, 2], "@1 @2, a b"),
    ] {
        assert_eq!(both_ends(columns, DumpPoint::Unknown, statements, widths), expected, "{statements:?}");
    }
}

#[test]
fn a_mark_a_statement_or_another_table_settles_the_time() {
    assert_eq!(both_ends("a INT, b INT", DumpPoint::Stated(0), SWAP, [2, 2]), "a b, b a");
    assert_eq!(both_ends("a INT, b INT", DumpPoint::Marked(2), SWAP, [2, 2]), "b a, a b");
    let created = [SWAP[0], "CREATE TABLE u (a INT)"];
    let (_, catalog) = history(
        "CREATE TABLE t (a INT, b INT); CREATE TABLE u (a INT)",
        DumpPoint::Unknown,
        &created,
        [2, 2],
    );
    assert_eq!(names(&catalog, "t", 2, 0), "b a");
}

#[test]
fn what_a_statement_destroyed_or_added_is_not_assumed_before_it() {
    let before = |statement| {
        let dump = "CREATE TABLE t (a INT NOT NULL PRIMARY KEY, b INT UNSIGNED)";
        history(dump, DumpPoint::Unknown, &[statement], [2, 2]).1.describe(&ints("t", 2), 0)
    };
    assert_eq!(before("ALTER TABLE t ADD PRIMARY KEY (a)").has_primary_key(), Some(false));
    let redefined = before("ALTER TABLE t MODIFY b INT UNSIGNED");
    assert_eq!(redefined.columns[1].format, ValueFormat::Integer { unsigned: None, zerofill: 0 });
    assert_eq!((redefined.key, redefined.needs_dump_time), (Some(vec![0]), true));
}

#[test]
fn if_not_exists_and_letter_case_are_trusted_only_with_evidence() {
    let after = |dumps: &[&str], statement: &str, has_xid| {
        let statements = [Ddl { has_xid, ..logged(&[statement]).remove(0) }];
        let dumps: Vec<Dump> = dumps.iter().map(|text| read_dump(text.as_bytes(), 99)).collect();
        let record = TableRecord { statements: &statements, maps: &[ints("t", 2)], uses: &[(2, 0)] };
        names(&History::of(record, &dumps).1, "t", 2, 2)
    };
    let (whole, ensure) = ("CREATE DATABASE shop; USE shop;", "CREATE TABLE IF NOT EXISTS t (a INT, b INT)");
    assert_eq!(
        [after(&[], ensure, false), after(&[], ensure, true), after(&[whole], ensure, false)],
        ["@1 @2", "a b", "a b"]
    );
    let dump = format!("{whole} CREATE TABLE t (a INT, b INT)");
    assert_eq!(after(&[], "CREATE TABLE T (b INT, a INT)", true), "@1 @2");
    assert_eq!(after(&[&dump], "CREATE TABLE T (b INT, a INT)", true), "a b");
    assert_eq!(after(&[&dump], "ALTER TABLE T MODIFY b INT FIRST", true), "b a");
}

#[test]
fn later_ddl_is_harmless_if_every_column_keeps_its_values() {
    for (statements, names) in [
        (&["ALTER TABLE t ADD c INT FIRST, MODIFY b BIGINT"][..], Some("t: a b")),
        (GH_OST, Some("t: a b")),
        (SWAP, Some("t: b a")),
        (&["RENAME TABLE t TO u", "ALTER TABLE u RENAME COLUMN a TO c, ADD a INT"], Some("u: c b")),
        (&["ALTER TABLE t MODIFY b SMALLINT"], None),
        (&["ALTER TABLE t RENAME COLUMN b TO c", "ALTER TABLE t DROP c"], None),
        (&["TRUNCATE t"], None),
        (&["ALTER TABLE p EXCHANGE PARTITION old WITH TABLE t"], None),
    ] {
        let dump =
            Dump { point: DumpPoint::Stated(0), ..read_dump(b"CREATE TABLE shop.t (a INT, b INT)", 99) };
        let maps = [ints("t", 2)];
        let record = TableRecord { statements: &logged(statements), maps: &maps, uses: &[(0, 0)] };
        let (history, catalog) = History::of(record, &[dump]);
        let found = match history.later_ddl(&maps[0], &catalog.describe(&maps[0], 0), 0).unwrap() {
            crate::LaterDdl::Harmless(_, last) => {
                Some(format!("{}: {}", last.table.name, last.columns.join(" ")))
            }
            crate::LaterDdl::Harmful(_) => None,
        };
        assert_eq!(found.as_deref(), names, "{statements:?}");
    }
}
