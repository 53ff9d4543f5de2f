use binlogscope_decode::TableMap;
use binlogscope_decode::value::{Charset, ValueFormat};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

mod dump_time;

const DUMP: &str = include_str!("../../../../tests/fixtures/mariadb-values-dump.schema.sql");

/// A map of `shop.NAME` with so many nullable INT columns, and no optional metadata.
fn ints(name: &str, columns: u8) -> TableMap {
    let mut description = b"\x04shop\0".to_vec();
    description.push(name.len() as u8);
    description.extend(name.bytes().chain([0, columns]));
    description.extend(std::iter::repeat_n(3, columns.into()));
    description.extend([0, 0xFE]);
    TableMap::parse(&description, false).unwrap()
}

fn read_dump(bytes: &[u8], chunk_bytes: usize) -> Dump {
    let mut reader = DumpReader::default();
    bytes.chunks(chunk_bytes).chain([&[][..]]).for_each(|chunk| reader.push(chunk));
    reader.finish()
}

/// Statement `n` of the list is transaction `n + 1`.
fn logged(statements: &[&str]) -> Vec<Ddl> {
    let ddl = |(transaction, text): (usize, &&str)| Ddl {
        transaction,
        schema: "shop".into(),
        text: text.to_string(),
        ..Ddl::default()
    };
    (1..).zip(statements).map(ddl).collect()
}

/// With a dump from before the statements, and tables of unknown rows.
fn catalog(dump: &str, statements: &[&str]) -> Catalog {
    let dump = Dump { point: DumpPoint::Stated(0), ..read_dump(dump.as_bytes(), usize::MAX) };
    let record = TableRecord { statements: &logged(statements), maps: &[ints("t", 1)], uses: &[] };
    History::of(record, &[dump]).1
}

fn names(catalog: &Catalog, table: &str, columns: u8, transaction: usize) -> String {
    let described = catalog.describe(&ints(table, columns), transaction);
    described.columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(" ")
}

fn definitions_in_chunks(dump: &[u8], chunk_bytes: usize) -> Vec<(String, Definition)> {
    let tables = read_dump(dump, chunk_bytes).tables.into_iter();
    let mut all: Vec<_> = tables.filter_map(|(name, it)| Some((name.to_string(), (*it?).clone()))).collect();
    all.sort_by(|left, right| left.0.cmp(&right.0));
    all
}

fn definitions(dump: &[u8]) -> Vec<(String, Definition)> {
    definitions_in_chunks(dump, usize::MAX)
}

#[test]
fn a_dump_gives_names_signedness_charsets_and_labels() {
    let tables = definitions(DUMP.as_bytes());
    assert_eq!(
        tables.iter().map(|table| &table.0).collect::<Vec<_>>(),
        ["shop.doc", "shop.t0", "shop.t1", "shop.t2", "shop.t3"]
    );
    let (t0, t2) = (&tables[1].1, &tables[3].1);
    assert!(t0.columns[2].unsigned && !t0.columns[0].unsigned);
    assert_eq!(t0.columns[9].charset, Charset::from_name("gbk"));
    assert_eq!(t0.columns[5].charset, Some(Charset::UTF8MB4));
    assert_eq!(t2.columns[5].labels, ["red", "grün", "a,b", "it's"]);
    assert_eq!(t0.row_key(|_| false), Some(vec![0]));
}

#[test]
fn a_dump_reads_the_same_however_it_was_saved() {
    let clean = definitions(DUMP.as_bytes());
    let extras = "INSERT INTO `doc` VALUES (1,'a\\'; DROP TABLE t0; -- '),(2,'/* \\\\');\n\
        DELIMITER ;;\n/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`%`*/ /*!50003 TRIGGER g BEFORE INSERT ON doc \
        FOR EACH ROW BEGIN SET NEW.id = 1--1; END */;;\nDELIMITER $$\n\
        CREATE PROCEDURE p() BEGIN SELECT 1; DROP TABLE t1; END$$\ndelimiter ;\nDROP TABLE IF EXISTS `t3`;";
    let long_rows = format!(
        "INSERT INTO t0 VALUES ('{}', 0x{});",
        "\\\\\\'; DROP TABLE t1;".repeat(999),
        "A".repeat(9999)
    );
    let utf16 = std::iter::once(0xFEFF).chain(DUMP.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 8] = [
        DUMP.replace('\n', "\r").into(),
        DUMP.replace("DROP TABLE IF EXISTS `t3`;", &long_rows).into(),
        format!("\u{FEFF}{}", DUMP.replace('\n', "\r\n")).into(),
        DUMP.replace("CREATE TABLE", "create table").replace("unsigned", "UNSIGNED").into(),
        DUMP.replace("DROP TABLE IF EXISTS `t3`;", extras).into(),
        DUMP.replace("USE `shop`;", "").into(),
        DUMP.replace('`', "\"").into(),
        utf16,
    ];
    for (index, variant) in variants.iter().enumerate() {
        for chunk_bytes in [7, 4999, usize::MAX] {
            assert!(definitions_in_chunks(variant, chunk_bytes) == clean, "variant {index}, {chunk_bytes}");
        }
    }
}

#[test]
fn a_dump_that_names_no_database_stands_for_any() {
    let catalog = catalog("CREATE TABLE t (a INT, b INT UNSIGNED)", &["ALTER TABLE t ADD c INT"]);
    assert_eq!(names(&catalog, "t", 2, 0), "a b");
    assert_eq!(names(&catalog, "t", 3, 1), "a b c");
    let format = &catalog.describe(&ints("t", 2), 0).columns[1].format;
    assert_eq!(*format, ValueFormat::Integer { unsigned: Some(true), zerofill: 0 });
}

#[test]
fn a_table_is_followed_through_the_log() {
    let catalog = catalog(
        "",
        &[
            "create table t (a int primary key, `first` int default 1 comment 'after x', key (a))",
            "ALTER TABLE t ADD COLUMN c INT AFTER a, ALGORITHM=INSTANT",
            "ALTER TABLE shop.t CHANGE a c INT, CHANGE c a INT",
            "CREATE TABLE IF NOT EXISTS t (x INT, y INT, z INT)",
            "CREATE TABLE _new LIKE t",
            "ALTER TABLE _new DROP a, MODIFY first INT FIRST, RENAME COLUMN c TO id",
            "RENAME TABLE t TO _old, _new TO t",
            "DROP TABLE `_old` /* generated by server */",
        ],
    );
    assert_eq!(names(&catalog, "t", 2, 0), "@1 @2");
    assert_eq!(names(&catalog, "t", 2, 1), "a first");
    assert_eq!(names(&catalog, "t", 3, 2), "a c first");
    assert_eq!(names(&catalog, "t", 3, 6), "c a first");
    assert_eq!(names(&catalog, "t", 2, 7), "first id");
    assert_eq!(names(&catalog, "_old", 3, 7), "c a first");
    assert_eq!(names(&catalog, "_old", 3, 8), "@1 @2 @3");
    assert_eq!(catalog.describe(&ints("t", 3), 3).key, Some(vec![0]));
}

#[test]
fn what_cannot_be_followed_becomes_unknown() {
    for statement in
        ["ALTER TABLE t SHUFFLE COLUMNS", "ALTER TABLE t MODIFY a NUMBER", "ALTER TABLE t DROP z"]
    {
        let catalog = catalog("", &["CREATE TABLE t (a INT, b INT)", statement]);
        let described = catalog.describe(&ints("t", 2), 2);
        assert_eq!(
            (described.names, described.has_primary_key()),
            (NameSource::Unknown, None),
            "{statement}"
        );
        assert!(described.rejection.is_some());
    }
    assert_eq!(names(&catalog("", &["CREATE TABLE t (a INT) SELECT 1 AS b"]), "t", 1, 1), "@1");
}

#[test]
fn a_misfit_is_named_and_not_used() {
    let reason = |dump| catalog(dump, &[]).describe(&ints("t", 2), 0).rejection.unwrap();
    assert!(reason("CREATE TABLE t (a INT)").ends_with("it has 1 columns, and the log has 2"));
    assert!(reason("CREATE TABLE t (a INT, b BIGINT)").ends_with("column 2 (b) has another type in the log"));
    assert_eq!(names(&catalog("CREATE TABLE t (a INT, b BIGINT)", &[]), "t", 2, 0), "@1 @2");
}

#[test]
fn keys_and_generated_columns_are_known() {
    let has_key = |statements: &[&str]| catalog("", statements).describe(&ints("t", 2), 9).has_primary_key();
    let keyed = "CREATE TABLE t (a INT NOT NULL, b INT, CONSTRAINT pk PRIMARY KEY USING BTREE (a DESC))";
    assert_eq!(has_key(&[keyed]), Some(true));
    assert_eq!(has_key(&[keyed, "ALTER TABLE t DROP PRIMARY KEY"]), Some(false));
    assert_eq!(has_key(&["CREATE TABLE t (a INT NOT NULL, b INT UNIQUE)"]), Some(false));
    let unique =
        ["CREATE TABLE t (a INT NOT NULL, b INT)", "CREATE UNIQUE INDEX u ON t (a)", "DROP INDEX u ON t"];
    assert_eq!((has_key(&unique[..2]), has_key(&unique)), (Some(true), Some(false)));

    let text = "CREATE TABLE t (a INT /*!80023 INVISIBLE */, b INT GENERATED ALWAYS AS (a + 1) STORED, KEY ((a * 2)))";
    let columns = catalog("", &[text]).describe(&ints("t", 3), 1).columns;
    let flags: Vec<_> = columns.iter().map(|column| (column.invisible, column.generated)).collect();
    assert_eq!(flags, [(true, false), (false, true), (true, true)]);
}

#[test]
fn charsets_come_from_the_column_the_table_or_the_database() {
    let script = "CREATE DATABASE shop CHARACTER SET cp1251; USE shop;
        CREATE TABLE t (a TEXT, b TEXT COLLATE sjis_bin, c BLOB, d NCHAR(2));
        ALTER TABLE t ADD e TEXT, DEFAULT CHARSET = latin1;
        CREATE TABLE u LIKE t; ALTER TABLE u CONVERT TO CHARACTER SET gbk;";
    let charsets = |(_, table): &(String, Definition)| {
        table.columns.iter().map(|column| column.charset.unwrap().name()).collect::<Vec<_>>().join(" ")
    };
    let all: Vec<_> = definitions(script.as_bytes()).iter().map(charsets).collect();
    assert_eq!(all, ["cp1251 sjis binary utf8mb3 latin1", "gbk gbk binary gbk gbk"]);
}

#[test]
fn statements_are_read_as_their_server_reads_them() {
    let table = "CREATE TABLE t (a INT NOT NULL, b INT)";
    assert_eq!(names(&catalog("", &[table, "ALTER TABLE t CHANGE shop.t.b c INT FIRST"]), "t", 2, 2), "c a");
    let mut statements = logged(&[table, "ALTER TABLE t MODIFY b INT /*M! FIRST */"]);
    for (sql_mode, expected) in [(0, "b a"), (SqlMode::FOR_MYSQL.0, "a b")] {
        statements[1].sql_mode = sql_mode;
        let (_, catalog) =
            History::of(TableRecord { statements: &statements, ..TableRecord::default() }, &[]);
        assert_eq!(names(&catalog, "t", 2, 2), expected);
    }
    let periods = catalog(
        "CREATE TABLE t (a INT, b INT, UNIQUE (a, p WITHOUT OVERLAPS))",
        &["ALTER TABLE t ADD c INT"],
    );
    assert_eq!(periods.describe(&ints("t", 3), 1).key, None);
    let sequence = &definitions(b"CREATE SEQUENCE s AS INT UNSIGNED START WITH 5")[0].1;
    assert_eq!((sequence.columns.len(), sequence.columns[0].unsigned), (8, true));
}

#[test]
fn a_temporary_table_belongs_to_its_connection() {
    let moved = "ALTER TABLE t MODIFY b INT FIRST";
    let mut statements =
        logged(&["CREATE TABLE t (a INT, b INT)", "CREATE TEMPORARY TABLE t (a INT, b INT)", moved, moved]);
    for ddl in &mut statements[1..3] {
        (ddl.thread_id, ddl.is_thread_specific) = (7, true);
    }
    let (_, catalog) = History::of(TableRecord { statements: &statements, ..TableRecord::default() }, &[]);
    assert_eq!([names(&catalog, "t", 2, 3), names(&catalog, "t", 2, 4)], ["a b", "b a"]);
}

#[test]
fn mydumper_names_the_database_in_its_files_names() {
    let mut reader = DumpReader::default();
    for (name, text) in [
        ("metadata", "[source]\nFile = binlog.000007\nPosition = 99\n"),
        ("mydumper_0-schema-create.sql", "CREATE DATABASE `a.b`;"),
        ("mydumper_0.t-schema.sql.gz", "CREATE TABLE t (a INT);"),
        ("shop.t-schema.sql", "CREATE TABLE t (b INT);"),
    ] {
        reader.begin(MydumperFile::of(name).unwrap());
        [text.as_bytes(), b""].into_iter().for_each(|bytes| reader.push(bytes));
    }
    let dump = reader.finish();
    let mut names: Vec<_> = dump.tables.keys().map(ToString::to_string).collect();
    names.sort();
    assert_eq!((names.join(" "), dump.marks.offset), ("a.b.t shop.t".into(), Some(99)));
}

#[test]
fn a_stream_follows_its_statements_one_by_one() {
    let mut stream = StreamCatalog::new(read_dump(b"CREATE TABLE t (a INT, b INT)", 9));
    let statements =
        logged(&["ALTER TABLE t ADD b INT", "RENAME TABLE t TO u", "ALTER TABLE U ADD c INT FIRST"]);
    for (ddl, (table, expected)) in statements.iter().zip([("t", "a b"), ("u", "a b"), ("u", "c a b")]) {
        stream.follow(ddl);
        assert_eq!(
            names(&stream.catalog, table, expected.split(' ').count() as u8, ddl.transaction),
            expected
        );
    }
}

#[test]
fn a_statement_is_plain_only_if_the_client_would_pass_all_of_it_on() {
    assert!(client_passes_on("/* c */ insert into t values ('\\' \\! id')", SqlMode(0)));
    for text in ["DROP TABLE t \\! id", "DROP TABLE `t", "DROP TABLE t /* open", "system id"] {
        assert!(!client_passes_on(text, SqlMode(0)), "{text}");
    }
    assert!(!client_passes_on("DO '\\' \\! id -- '", SqlMode::NO_BACKSLASH_ESCAPES));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, cases: 200, ..Default::default() })]

    #[test]
    fn no_damage_to_a_dump_panics(edits in prop::collection::vec((0..DUMP.len(), any::<u8>()), 1..20), end in 0..DUMP.len()) {
        let mut bytes = DUMP.as_bytes().to_vec();
        for (at, byte) in edits {
            bytes[at] = byte;
        }
        prop_assert!(definitions(&bytes[..end]).len() <= 5);
    }
}
