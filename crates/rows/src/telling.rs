//! Transactions in words, for lists.

use binlogscope_decode::Event;
use binlogscope_log::{Host, Log, Selection, Transaction, TransactionTable, statement_of, visit_events};
use binlogscope_text::{Result, counted, excerpt};

use crate::digest::{Digest, UpdatedTable, digests, start_of_statement};

/// Of a larger transaction only the start is read.
const MAX_READ_BYTES: u64 = 16 << 20;
const MOST_NAMED: usize = 3;

fn some(mut names: Vec<String>, separator: &str) -> String {
    let others = names.split_off(names.len().min(MOST_NAMED)).len();
    names.join(separator) + &if others > 0 { format!(" and {others} more") } else { String::new() }
}

/// `set price to 0 in 240 rows`, `changed stock, price in 3 rows`
pub fn tell_updates(table: &UpdatedTable) -> String {
    let (columns, rows) = (table.changed_columns(), counted(table.rows, "row"));
    let is_only_time = columns.clone().all(|column| column.is_time);
    let columns = columns.filter(|column| is_only_time || !column.is_time);
    let set = columns.clone().filter_map(|it| Some(format!("{} to {}", it.name, excerpt(it.set_to()?))));
    let changed = columns.filter(|it| it.set_to().is_none()).map(|it| it.name.clone());
    let parts = [("set", set.collect::<Vec<_>>()), ("changed", changed.collect())].into_iter();
    let parts: Vec<_> = parts
        .filter(|(_, names)| !names.is_empty())
        .map(|(verb, names)| format!("{verb} {}", some(names, ", ")))
        .collect();
    if parts.is_empty() { format!("updated {rows}") } else { format!("{} in {rows}", parts.join(" and ")) }
}

fn tell_table(table: &TransactionTable, digest: &Digest) -> String {
    let updates =
        digest.updates.iter().find(|it| (&it.name.schema, &it.name.name) == (&table.schema, &table.name));
    let count = |verb: &str, rows: u64| (rows > 0).then(|| format!("{verb} {}", counted(rows, "row")));
    let updated = updates.map(tell_updates).or(count("updated", table.updated));
    let parts = [count("inserted", table.inserted), updated, count("deleted", table.deleted)];
    format!("{}.{}: {}", table.schema, table.name, parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

async fn first_statement(log: &Log, host: &impl Host, id: usize) -> Result<Option<String>> {
    let mut first = None;
    let mut visit = |event: &Event| {
        first = statement_of(event)?.map(|(text, collation)| start_of_statement(text, collation, false));
        Ok(first.is_none() && event.header.kind.operation().is_none())
    };
    visit_events(log, host, id, &mut visit).await?;
    Ok(first)
}

/// Gives the transactions their `statement` and `description`.
pub async fn tell_transactions(log: &Log, host: &impl Host, transactions: &mut [Transaction]) -> Result<()> {
    let small = transactions.iter().filter(|it| it.uncompressed_bytes <= MAX_READ_BYTES);
    let all = digests(log, host, &Selection::of_ids(small.map(|it| it.id).collect())).await?;
    for transaction in transactions {
        let digest = match all.binary_search_by_key(&transaction.id, |digest| digest.transaction) {
            Ok(place) => &all[place],
            Err(_) => {
                &Digest { statement: first_statement(log, host, transaction.id).await?, ..Digest::default() }
            }
        };
        transaction.statement.clone_from(&digest.statement);
        let tables: Vec<_> = transaction.tables.iter().map(|table| tell_table(table, digest)).collect();
        transaction.description = (!tables.is_empty()).then(|| some(tables, "; "));
    }
    Ok(())
}
