//! Undo and slices look at no other transaction. These warnings say when later ones changed the same rows.

use binlogscope_log::{Filter, Host, Log, Selection};
use binlogscope_rows::follow::{Chosen, count_later_changes};
use binlogscope_text::{Error, Result, counted_with_verb};

const USE_REPAIR: &str = "Use repair to take the mistake out and keep that work.";

/// `what` is the rest of a sentence that starts `3 later changes touch`.
async fn warning(log: &Log, host: &impl Host, chosen: &Chosen<'_>, what: &str) -> Result<Option<String>> {
    match count_later_changes(log, host, chosen).await {
        Ok(0) => Ok(None),
        Ok(count) => Ok(Some(format!(
            "{} {what} {USE_REPAIR}",
            counted_with_verb(count, "later change", ["touches", "touch"])
        ))),
        Err(error) if error.code == Error::CANCELLED => Err(error),
        Err(error) => {
            Ok(Some(format!("It is not known whether later changes touch the same rows: {error}.")))
        }
    }
}

pub(crate) async fn of_undo(log: &Log, host: &impl Host, chosen: &Chosen<'_>) -> Result<Option<String>> {
    let what =
        "the rows that this undo changes. It can overwrite their values, or miss rows that got a new key.";
    warning(log, host, chosen, what).await
}

pub(crate) async fn of_slice(
    log: &Log,
    host: &impl Host,
    filter: &Filter,
    slice: &Selection,
) -> Result<Option<String>> {
    let Some(excluded) = &filter.exclude_gtids else { return Ok(None) };
    let transactions =
        &*log.select(&Filter { include_gtids: Some(excluded.clone()), ..Filter::default() })?;
    let mut among = Selection::of_range(0..log.len());
    among.retain(|id| slice.contains(id) || transactions.contains(id));
    let what = "the rows of the excluded transactions. Replaying the slice brings excluded values back with their \
        row images, or stops at rows that it cannot find.";
    warning(log, host, &Chosen { transactions, filter: &Filter::default(), query: None, among: &among }, what)
        .await
}
