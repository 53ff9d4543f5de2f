//! Fills each target's corpus from the real logs and dumps named on the command line.

use std::{env, fs, io, path::Path};

use binlogscope_decode::value::ValueFormat;
use binlogscope_decode::{Cell, EventData, Rows};
use binlogscope_fuzz::{each_cell, each_event, value_formats};

/// Short inputs mutate faster, and a log's start has all of its kinds of event.
const MAX_SEED_BYTES: usize = 16 << 10;

/// `#` stands for a column.
const CONDITIONS: [&str; 11] = [
    "# * 99999999999999999999.5 / 0.003 % 7 DIV 1e-3 > -#",
    "before.# <=> after.# XOR NOT id IS TRUE",
    "# BETWEEN '2024-02-29 12:00:00.5' AND '9999-12-31'",
    "# NOT LIKE 'é%_|%' ESCAPE '|'",
    "# IN (1, 2.50, NULL, '3', 0x0A)",
    "#->>'$.a[last].\"b\"' >= 'x' OR #->'$[0]' = 1",
    "JSON_UNQUOTE(JSON_EXTRACT(#, '$')) IS NOT NULL",
    "# < '-838:59:59.000001' && @2 != b'01'",
    "# + # - 1e308 <= 18446744073709551615",
    "#, `id` MOD 3",
    "# = x'00FF' || # > \"a \"",
];

#[derive(Default)]
struct Seeds(Vec<(&'static str, Vec<u8>)>);

impl Seeds {
    fn add(&mut self, target: &'static str, parts: &[&[u8]]) {
        let mut seed = parts.concat();
        seed.truncate(MAX_SEED_BYTES);
        self.0.push((target, seed));
    }

    fn add_log(&mut self, log: &[u8]) {
        self.add("stream", &[log]);
        self.add("analysis", &[log]);
        let mut statements = Vec::new();
        let mut rows_events = 0;
        each_event(log, |data| match data {
            EventData::PreviousGtids(set) => self.add("gtid_set", &[format!("{set};{set}").as_bytes()]),
            EventData::Query(query) if query.text != b"BEGIN" => {
                statements.extend([b"\0", query.text].concat())
            }
            EventData::Rows(rows) if rows_events < 20 => {
                rows_events += 1;
                self.add_cells(rows);
            }
            _ => {}
        });
        self.add("schema", &[&statements]);
    }

    fn add_cells(&mut self, rows: Rows) {
        let columns = &rows.table().columns;
        let mut documents: Vec<&[u8]> = vec![&[]; columns.len()];
        each_cell(rows, |index, cell| {
            let column = &columns[index];
            match (cell, ValueFormat::of(column)) {
                (Cell::Null, _) => {}
                (Cell::Value(document), ValueFormat::Json) => {
                    documents[index] = document;
                    // Changes that replace the first element with `true`.
                    self.add_json(document, b"\x00\x04$[0]\x02\x04\x01");
                }
                (Cell::JsonDiff(changes), _) => self.add_json(documents[index], changes),
                (Cell::Value(value), format) => {
                    let parameter = column.collation.unwrap_or(column.kind.meta);
                    let kind = value_formats(parameter).iter().position(|other| *other == format);
                    self.add("values", &[&[kind.unwrap_or(0) as u8], &parameter.to_be_bytes(), value]);
                }
            }
        });
    }

    fn add_json(&mut self, document: &[u8], changes: &[u8]) {
        self.add("json", &[&(document.len() as u16).to_le_bytes(), document, changes]);
    }
}

fn main() -> io::Result<()> {
    let mut seeds = Seeds::default();
    for path in env::args().skip(1) {
        let bytes = fs::read(&path)?;
        if path.contains("/encrypted/") {
            seeds.add("containers", &[&bytes[..bytes.len().min(3000)]]);
        }
        if path.ends_with(".sql") { seeds.add("schema", &[&bytes]) } else { seeds.add_log(&bytes) }
    }
    for (at, condition) in (0..240).zip(CONDITIONS.iter().cycle()) {
        seeds.add("condition", &[&[at], condition.replace('#', &format!("c{}", at % 7)).as_bytes()]);
    }
    for (target, seed) in seeds.0 {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("seed-{:08x}", crc32fast::hash(&seed))), seed)?;
    }
    Ok(())
}
