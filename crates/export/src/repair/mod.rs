//! Takes a mistake out of the tables as they are at the end of the log, and keeps all other work.
//!
//! One pass follows the mistake's rows and sorts their changes into buckets. Then each row is merged, last
//! first, and its statement written, unless it must wait for another row's key. The statements are spilled, so that
//! the script can start with its warnings, and so that a refusal leaves no script.

mod additive;
mod buckets;
mod claims;
mod gather;
mod header;
mod limits;
mod merge;
mod mistake;
mod number;
mod order;
mod outcomes;
mod plan;
mod request;
mod script;
mod statement;
mod tables;
mod tally;
mod value;
mod writer;

use binlogscope_log::{Host, Log, page};
use binlogscope_rows::follow::{Chosen, FollowedTables};
use binlogscope_text::Result;

use crate::naming::name_some;
use crate::sql::{LAST_LINE, all_committed, write_comment};
use buckets::sorted;
use gather::{Gathered, gather};
use merge::RowHistory;
use script::Script;
use tables::Tables;
use tally::Tally;
use writer::Writer;

pub use plan::*;
pub use request::RepairRequest;

const SHOWN_ROWS: usize = 20;
const BLOCK_BYTES: usize = 1 << 20;

/// Writes the script to the host. Where it would be wrong, it fails before writing anything.
pub async fn repair(log: &Log, host: &impl Host, request: &RepairRequest) -> Result<RepairPlan> {
    let (plan, blocks) = prepare(log, host, request, true).await?;
    for (done, &block) in blocks.iter().enumerate() {
        host.write(&host.unspill(block).await?).await?;
        host.progress(done as u64, blocks.len() as u64).await?;
    }
    Ok(noted_as_plain(log, plan))
}

/// The script itself is the same as from a plain copy of the log.
fn noted_as_plain(log: &Log, mut plan: RepairPlan) -> RepairPlan {
    plan.warnings.extend(log.plain_export_warning());
    plan
}

/// Refuses and plans as [`repair`] would, but writes nothing.
pub async fn plan_repair(log: &Log, host: &impl Host, request: &RepairRequest) -> Result<RepairPlan> {
    Ok(noted_as_plain(log, prepare(log, host, request, false).await?.0))
}

/// Text that waits in the host's spill.
#[derive(Default)]
struct Spilled {
    blocks: Vec<usize>,
    checksum: crc32fast::Hasher,
}

impl Spilled {
    /// Takes the text if it has at least `least` bytes.
    async fn take(&mut self, host: &impl Host, text: &mut Vec<u8>, least: usize, keeps: bool) -> Result<()> {
        if text.len() >= least {
            if keeps {
                self.checksum.update(text);
                self.blocks.push(host.spill(text).await?);
            }
            text.clear();
        }
        Ok(())
    }
}

/// The plan and, with `keeps_script`, the script as spilled blocks.
async fn prepare(
    log: &Log,
    host: &impl Host,
    request: &RepairRequest,
    keeps_script: bool,
) -> Result<(RepairPlan, Vec<usize>)> {
    let mut notices = Vec::new();
    let transactions = &mistake::mistake(log, host, request, &mut notices).await?;
    let (among, query) = (&all_committed(log), request.query());
    let chosen = Chosen { transactions, filter: &request.filter, query: query.as_ref(), among };
    let followed = FollowedTables::new(log, &chosen, true);
    let tables = Tables::new(log, &followed, request)?;
    let Gathered { mut buckets, claims, repairs, cascading } = gather(log, host, &chosen, &followed).await?;
    let rows = buckets.rows();
    if rows == 0 && followed.replaced.is_empty() {
        return Err(mistake::no_match());
    }

    let lists_moved = request.list_moved == Some(true);
    let has_ledger =
        request.chunk_rows.is_some() || followed.tables.iter().any(|it| it.chosen_changes > 0 && !it.has_key);
    let shown = page(request.start.unwrap_or(0), request.count.or(Some(SHOWN_ROWS)), usize::MAX);
    let outputs = (
        Script::new(has_ledger, request.chunk_rows),
        Tally::new(&tables, shown.start as u64..shown.end as u64),
    );
    let mut writer = Writer::new(log, &tables, request, (claims, &repairs), outputs)?;
    let (mut body, mut conflicts) = (Spilled::default(), Spilled::default());
    while let Some(blocks) = buckets.pop(host).await? {
        let mut history = RowHistory::default();
        for changes in sorted(&blocks).chunk_by(|a, b| a.row == b.row).rev() {
            writer.add(changes, &mut history)?;
            if writer.script.out.len().max(writer.tally.conflicts.len()) >= BLOCK_BYTES {
                body.take(host, &mut writer.script.out, BLOCK_BYTES, keeps_script).await?;
                conflicts
                    .take(host, &mut writer.tally.conflicts, BLOCK_BYTES, keeps_script && !lists_moved)
                    .await?;
                host.progress(rows - u64::from(changes[0].row), rows).await?;
            }
        }
    }
    writer.finish()?;
    let Writer { mut script, mut tally, .. } = writer;
    conflicts.take(host, &mut tally.conflicts, 1, keeps_script && !lists_moved).await?;
    if lists_moved {
        script.out.extend_from_slice(b"ROLLBACK;\n");
    } else if !conflicts.blocks.is_empty() {
        script.out.push(b'\n');
        write_comment("The rows with cells that are kept, overwritten or beyond repair:", &mut script.out);
    }
    body.take(host, &mut script.out, 1, keeps_script).await?;

    let mut warnings = limits::warnings(log, &chosen, &followed, &cascading);
    warnings.extend(notices);
    let unused = name_some(tables.unused_choices.iter().cloned());
    warnings.extend(unused.map(|names| {
        format!("Choices have no effect, as the mistake did not change their tables: {names}.")
    }));
    if transactions.len() == among.len()
        && among.len() > 1
        && query.is_none()
        && request.filter.keeps_transactions_whole()
    {
        warnings.insert(0, "The filter takes every transaction of the log for the mistake.".into());
    }
    let (later_changes, repaired_rows) = (tally.later_changes, tally.repaired_rows);
    let (summaries, groups) = tally.finish();
    let (outcomes, seen) = (outcomes::outcomes(&summaries, &groups), limits::seen(log));
    let plan = RepairPlan {
        warnings,
        outcomes,
        seen,
        transactions: transactions.len(),
        rows,
        later_changes,
        repaired_rows,
        tables: summaries,
        groups,
    };
    if !keeps_script {
        return Ok((plan, Vec::new()));
    }

    let (mut head, mut tail) = (Vec::new(), vec![b'\n']);
    if lists_moved {
        header::write_comments(
            &plan,
            "Changes nothing. Lists the rows that are not as the log left them.",
            &mut head,
        );
        head.extend_from_slice(b"START TRANSACTION READ ONLY;\n");
    } else {
        header::write_comments(&plan, "Takes a mistake out, and keeps later work.", &mut head);
        let name = format!("{}-{:08x}", plan.seen.time, body.checksum.finalize());
        header::write_preconditions(
            &script,
            &tables,
            Some(name).filter(|_| has_ledger && repaired_rows > 0),
            &mut head,
        );
    }
    write_comment(LAST_LINE, &mut tail);
    let [head, tail] = [vec![host.spill(&head).await?], vec![host.spill(&tail).await?]];
    Ok((plan, [head, body.blocks, conflicts.blocks, tail].concat()))
}
