//! Any dump, and any statements after it, leave a catalog that can describe real table maps.
//! The input is the dump and the statements, with a zero byte before each statement.
#![no_main]

use std::sync::LazyLock;

use binlogscope_decode::{EventData, TableMap};
use binlogscope_schema::{
    Ddl, DumpReader, History, SqlMode, StreamCatalog, TableRecord, client_passes_on, without_comments,
};

const LOGS: [&[u8]; 2] = [
    include_bytes!("../../tests/fixtures/mysql84-boundaries.binlog"),
    include_bytes!("../../tests/fixtures/mariadb-values-dump.binlog"),
];

static MAPS: LazyLock<Vec<TableMap>> = LazyLock::new(|| {
    let mut maps: Vec<TableMap> = Vec::new();
    for log in LOGS {
        binlogscope_fuzz::each_event(log, |data| {
            if let EventData::TableMap(map) = data
                && maps.iter().all(|known| known.name != map.name)
            {
                maps.push(map.clone());
            }
        });
    }
    maps
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.split(|&byte| byte == 0);
    let mut reader = DumpReader::default();
    let chunks = parts.next().unwrap_or_default().chunks(input.len() % 97 + 1);
    chunks.chain([&[][..]]).for_each(|chunk| reader.push(chunk));
    let dump = reader.finish();

    let (mut stream, mut statements) = (StreamCatalog::new(dump.clone()), Vec::new());
    for (transaction, part) in (1..).zip(parts) {
        let text = String::from_utf8_lossy(part).into_owned();
        let sql_mode = if part.len() % 4 == 0 { u64::MAX } else { 0 };
        if client_passes_on(&text, SqlMode(sql_mode)) {
            without_comments(&text, SqlMode(sql_mode));
        }
        let is_thread_specific = part.len() % 7 == 0;
        let ddl = Ddl {
            transaction,
            schema: "shop".into(),
            text,
            sql_mode,
            is_thread_specific,
            ..Default::default()
        };
        ddl.destroys_data();
        stream.follow(&ddl);
        statements.push(ddl);
    }
    let end = statements.len() + 1;
    let uses: Vec<_> =
        (0..MAPS.len()).map(|map| (if input.len().is_multiple_of(2) { 0 } else { end }, map)).collect();
    let (history, catalog) =
        History::of(TableRecord { statements: &statements, maps: &MAPS, uses: &uses }, &[dump]);
    for map in MAPS.iter() {
        for (catalog, transaction) in [(&catalog, 0), (&catalog, end), (&stream.catalog, end)] {
            let described = catalog.describe(map, transaction);
            assert_eq!(described.columns.len(), map.columns.len());
            history.later_ddl(map, &described, transaction);
        }
    }
    catalog.note_fractional_digits(&mut Default::default());
});
