//! Lists of transactions and of tables.

use binlogscope_log::{Host, Log, TableSummary, Transaction, table_summaries};
use binlogscope_records::csv_cell::{BYTE_ORDER_MARK, TIME_HEADING, heading, write_record, writer};
use binlogscope_rows::tell_transactions;
use binlogscope_text::{Result, format_time, write_json};
use serde::Serialize;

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
        TIME_HEADING,
        "offset",
        "bytes",
        "uncompressedBytes",
        "rows",
        "events",
        "durationMicros",
        "traits",
        "tables",
        "threadId",
        "serverId",
        "user",
        "statement",
        "description",
        "number",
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
        fields.extend([
            self.thread_id.map(|id| id.to_string()).unwrap_or_default(),
            self.server_id.to_string(),
        ]);
        fields.extend(
            [&self.user, &self.statement, &self.description].map(|text| text.clone().unwrap_or_default()),
        );
        fields.push(self.number.to_string());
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
        return host.write(&lines(csv, true, &table_summaries(log, &request.filter)?)?).await;
    }
    let selection = log.select(&request.filter)?;
    let (mut ids, mut done) = (selection.ids(), 0);
    loop {
        let mut page: Vec<_> =
            ids.by_ref().take(ENTRIES_PER_WRITE).map(|id| Transaction::of(log, id)).collect();
        if request.statements == Some(true) {
            tell_transactions(log, host, &mut page).await?;
        }
        host.write(&lines(csv, done == 0, &page)?).await?;
        done += page.len();
        if done == selection.len() {
            return Ok(());
        }
        host.progress(done as u64, selection.len() as u64).await?;
    }
}

fn lines<E: Entry>(csv: bool, are_first: bool, entries: &[E]) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    if csv && are_first {
        out.extend_from_slice(BYTE_ORDER_MARK);
        write_record(E::HEADINGS.iter().map(|name| heading(name)), &mut writer(&mut out))?;
    }
    for entry in entries {
        if csv {
            write_record(entry.fields(), &mut writer(&mut out))?;
        } else {
            write_json(entry, &mut out);
            out.push(b'\n');
        }
    }
    Ok(out)
}
