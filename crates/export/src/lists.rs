//! Transactions and tables, from the index alone.

use binlogscope_log::{Host, Log, TableSummary, Transaction, table_summaries};
use binlogscope_text::{Result, format_time, write_json};
use serde::Serialize;

use crate::csv_cell::{BYTE_ORDER_MARK, write_record, writer};
use crate::request::{ExportFormat, ExportRequest};

const ENTRIES_PER_WRITE: usize = 2048;

trait Entry: Serialize {
    const HEADINGS: &[&str];

    fn fields(&self) -> Vec<String>;
}

impl Entry for Transaction {
    const HEADINGS: &[&str] = &[
        "id",
        "file",
        "gtid",
        "time (UTC)",
        "offset",
        "bytes",
        "uncompressedBytes",
        "rows",
        "events",
        "durationMicros",
        "traits",
        "tables",
    ];

    fn fields(&self) -> Vec<String> {
        let numbers =
            [self.offset, self.bytes, self.uncompressed_bytes, self.rows, self.events, self.duration_micros];
        let traits = self.traits.iter().filter_map(|one| serde_json::to_string(one).ok());
        let tables = self.tables.iter().map(|table| format!("{}.{}", table.schema, table.name));
        let mut fields = vec![
            self.id.to_string(),
            self.file.clone(),
            self.gtid.clone().unwrap_or_default(),
            format_time(self.time),
        ];
        fields.extend(numbers.map(|number| number.to_string()));
        fields.push(traits.collect::<Vec<_>>().join(" ").replace('"', ""));
        fields.push(tables.collect::<Vec<_>>().join(" "));
        fields
    }
}

impl Entry for TableSummary {
    const HEADINGS: &[&str] = &["schema", "name", "inserted", "updated", "deleted", "bytes", "transactions"];

    fn fields(&self) -> Vec<String> {
        let numbers = [self.inserted, self.updated, self.deleted, self.bytes, self.transactions as u64];
        [self.schema.clone(), self.name.clone()]
            .into_iter()
            .chain(numbers.map(|number| number.to_string()))
            .collect()
    }
}

pub(crate) async fn write(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<()> {
    let csv = matches!(request.format, ExportFormat::TransactionsCsv | ExportFormat::TablesCsv);
    if matches!(request.format, ExportFormat::TablesJson | ExportFormat::TablesCsv) {
        let tables = table_summaries(log, &request.filter)?;
        return write_entries(host, csv, tables.len(), tables.into_iter()).await;
    }
    let selection = log.select(&request.filter)?;
    write_entries(host, csv, selection.len(), selection.ids().map(|id| Transaction::of(log, id))).await
}

async fn write_entries<E: Entry>(
    host: &impl Host,
    csv: bool,
    total: usize,
    entries: impl Iterator<Item = E>,
) -> Result<()> {
    let mut out = Vec::new();
    if csv {
        out.extend_from_slice(BYTE_ORDER_MARK);
        write_record(E::HEADINGS, &mut writer(&mut out))?;
    }
    for (done, entry) in (1..).zip(entries) {
        if csv {
            write_record(entry.fields(), &mut writer(&mut out))?;
        } else {
            write_json(&entry, &mut out);
            out.push(b'\n');
        }
        if done % ENTRIES_PER_WRITE == 0 {
            host.write(&out).await?;
            out.clear();
            host.progress(done as u64, total as u64).await?;
        }
    }
    host.write(&out).await
}
