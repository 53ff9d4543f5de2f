//! Any dump, and any statements after it, leave a catalog that can describe real table maps.
//! The input is the dump and the statements, with a zero byte before each statement.
#![no_main]

use std::sync::LazyLock;

use binlogscope_decode::{EventData, TableMap};
use binlogscope_schema::{Catalog, Ddl, client_passes_on};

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
    let mut catalog = Catalog::default();
    catalog.add_dump(parts.next().unwrap_or_default());

    let mut transaction = 0;
    for part in parts {
        transaction += 1;
        let text = String::from_utf8_lossy(part).into_owned();
        let sql_mode = (part.len() % 4 == 0).then_some(u64::MAX);
        client_passes_on(&text, sql_mode);
        let ddl = Ddl { transaction, schema: "shop".into(), text, sql_mode, ..Default::default() };
        ddl.destroys_data();
        catalog.apply(&ddl);
    }
    for map in MAPS.iter() {
        assert_eq!(catalog.describe(map, transaction + 1).columns.len(), map.columns.len());
    }
    catalog.note_fractional_digits(&mut Default::default());
});
