//! Where a log's bytes go, who wrote them, and the findings that need values. It is a second pass over the rows.

mod causes;
mod compare;
mod compression;
mod report;
mod savings;
mod scope;
mod statements;
mod table;
mod task;
mod top;

use binlogscope_log::{Filter, Host, Log, Pipeline, RowScope, Totals};
use binlogscope_schema::TableName;
use binlogscope_text::Result;
use binlogscope_text::ranking::{sort_falling, sort_rising};
use rustc_hash::FxHashMap;

use crate::findings::{self, FindingCode};
use compression::Sample;
use statements::StatementTally;
use table::TableTally;
use task::{OtherBytes, WorkloadPiece};

pub use compare::{Activity, Amount, CompareRequest, Comparison, Figures, Growth, compare};
pub use report::*;
pub use table::key_text;
pub use task::WorkloadTask;

/// All pieces, merged.
#[derive(Default)]
struct Sums {
    tables: Vec<TableTally>,
    places: FxHashMap<TableName, usize>,
    maps: FxHashMap<TableName, u64>,
    other: OtherBytes,
    statements: StatementTally,
    rows_without_statement: u64,
}

impl Sums {
    fn add(&mut self, piece: WorkloadPiece) {
        for table in piece.tables {
            match self.places.get(&table.name) {
                Some(&place) => self.tables[place].merge(table),
                None => {
                    self.places.insert(table.name.clone(), self.tables.len());
                    self.tables.push(table);
                }
            }
        }
        piece.maps.into_iter().for_each(|(name, bytes)| *self.maps.entry(name).or_default() += bytes);
        self.other.annotations += piece.other.annotations;
        self.other.statements += piece.other.statements;
        self.other.transactions += piece.other.transactions;
        self.other.filtered_out += piece.other.filtered_out;
        self.statements.merge(piece.statements);
        self.rows_without_statement += piece.rows_without_statement;
    }

    /// Servers also map tables that a statement only might have changed.
    fn finish(&mut self, filter: &Filter) {
        self.statements.begin(None);
        for (name, bytes) in std::mem::take(&mut self.maps) {
            *match self.places.get(&name) {
                Some(&place) => &mut self.tables[place].bytes,
                None if filter.keeps_transactions_whole() => &mut self.other.transactions,
                None => &mut self.other.filtered_out,
            } += bytes;
        }
    }

    fn table_amounts(&self) -> (Vec<Amount>, Vec<Amount>) {
        let tables = self.tables.iter().map(|table| Amount {
            schema: table.name.schema.clone(),
            name: table.name.name.clone(),
            count: table.operations.iter().map(|(rows, _)| rows).sum(),
            bytes: table.bytes,
        });
        let operations = ["insert", "update", "delete"].into_iter().enumerate().map(|(place, name)| {
            let each = self.tables.iter().map(|table| table.operations[place]);
            let (count, bytes) = each.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            Amount { schema: String::new(), name: name.into(), count, bytes }
        });
        (tables.collect(), operations.collect())
    }
}

fn parts(tables: &[WorkloadTable], other: OtherBytes, totals: &Totals, bytes: u64) -> Vec<BytePart> {
    use PartKind as P;
    let sum = |of: fn(&WorkloadTable) -> u64| tables.iter().map(of).sum::<u64>() as i64;
    let all = [
        (P::ChangedValues, "Changed values", sum(|table| table.changed_bytes)),
        (P::UnchangedValues, "Unchanged values", sum(|table| table.unchanged_bytes)),
        (P::RowOverhead, "Table maps and row headers", sum(|table| table.overhead_bytes)),
        (P::Annotations, "The statements that rows come with", other.annotations as i64),
        (P::Statements, "DDL and changes in statement format", other.statements as i64),
        (P::Transactions, "GTIDs, BEGIN and COMMIT", other.transactions as i64),
        (P::FilteredOut, "Rows that the filter leaves out", other.filtered_out as i64),
        (P::OutsideTransactions, "Outside sound transactions", bytes as i64 - totals.bytes as i64),
        (P::Compression, "Taken away by compression", totals.bytes as i64 - totals.uncompressed_bytes as i64),
    ];
    all.into_iter()
        .filter(|it| it.2 != 0)
        .map(|(kind, label, bytes)| BytePart { kind, label: label.into(), bytes })
        .collect()
}

pub async fn workload(log: &Log, host: &impl Host, filter: &Filter) -> Result<Workload> {
    let selection = &*log.select(filter)?;
    let (mut sample, mut sums) = (Sample::new(log, selection), Sums::default());
    let mut pieces = Pipeline::new(log, host, selection, WorkloadTask::new(log, selection, filter, &sample));
    while let Some(mut piece) = pieces.next().await? {
        piece.measurements.drain(..).for_each(|measurement| sample.add(measurement));
        sums.add(piece);
    }
    drop(pieces);
    sums.finish(filter);

    let (totals, (table_amounts, operations)) = (log.index.totals(selection), sums.table_amounts());
    let is_unknown = |it: &&TableTally| it.has_unknown_key && it.operations[1].0 + it.operations[2].0 > 0;
    let unknown_keys: Vec<_> = sums.tables.iter().filter(is_unknown).map(|it| it.name.to_string()).collect();
    let images = [0, 1].map(|setting| sums.tables.iter().map(|table| table.savings[setting]).sum());
    let report = |table: TableTally| (table.widest_update.1, table.into_report());
    let mut tables: Vec<_> =
        sums.tables.into_iter().map(report).map(|(widest, table)| (table, widest)).collect();
    sort_falling(&mut tables, |(table, _)| table.bytes);

    let mut findings = findings::findings(log, selection);
    findings.retain(|finding| finding.code != FindingCode::MassChange);
    findings.extend(findings::mass_change_with_values(log, host, selection).await?);
    findings.extend(causes::unchanged_columns(&tables, totals.uncompressed_bytes));
    findings.extend(causes::hot_row(&tables));
    sort_rising(&mut findings, |finding| finding.code as u64);

    let list = sums.statements.statements;
    let has_all_statements =
        list.is_whole() && list.len() <= statements::SHOWN && sums.rows_without_statement == 0;
    let (statements, tables) =
        (statements::totals(list), tables.into_iter().map(|it| it.0).collect::<Vec<_>>());
    let amount = |it: &StatementTotal| Amount {
        schema: String::new(),
        name: it.text.clone(),
        count: it.count,
        bytes: it.bytes,
    };
    let activity = Activity {
        span_micros: compare::span(log, filter, selection),
        tables: table_amounts,
        operations,
        statements: statements.iter().map(amount).collect(),
        has_all_statements,
        sizes: compare::sizes(log, selection),
    };
    let bytes = if filter.is_empty() { log.files.iter().map(|file| file.bytes).sum() } else { totals.bytes };
    let row_scope = (!filter.keeps_transactions_whole()).then(|| RowScope::new(&log.maps, filter));
    Ok(Workload {
        findings,
        unseen: scope::unseen(log, filter, selection, &unknown_keys)?,
        transactions: selection.len(),
        bytes,
        parts: parts(&tables, sums.other, &totals, bytes),
        tables,
        statements,
        tags: statements::totals(sums.statements.tags),
        connections: statements::connections(log, selection, row_scope.as_ref()),
        statement_advice: scope::statement_advice(log, sums.rows_without_statement),
        savings: savings::savings(log, &totals, images, sample.saved_bytes(), !unknown_keys.is_empty()),
        activity,
    })
}
