//! Which logged work took effect.

use std::collections::HashMap;

use binlogscope_analyze::{EventPlace, Log, Selection, Trait, Undone, XaAction};
use serde::{Deserialize, Serialize};

/// The two groups of an XA transaction. Either may lie outside the log.
#[derive(Clone, Copy, Debug)]
pub(crate) struct XaPair {
    pub prepare: Option<usize>,
    pub end: Option<usize>,
    pub committed: bool,
}

pub(crate) fn xa_pairs(log: &Log) -> Vec<XaPair> {
    let mut pairs = Vec::new();
    let mut open = HashMap::new();
    for step in &log.xa_steps {
        let committed = step.action == XaAction::Commit;
        match step.action {
            XaAction::OnePhaseCommit => {}
            XaAction::Prepare => {
                open.insert(&step.id, pairs.len());
                pairs.push(XaPair { prepare: Some(step.transaction), end: None, committed });
            }
            XaAction::Commit | XaAction::Rollback => match open.remove(&step.id) {
                Some(at) => pairs[at] = XaPair { end: Some(step.transaction), committed, ..pairs[at] },
                None => pairs.push(XaPair { prepare: None, end: Some(step.transaction), committed }),
            },
        }
    }
    pairs
}

/// The work that is in the log although it was rolled back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RolledBack {
    /// Both in log order.
    transactions: Vec<usize>,
    parts: Vec<Undone>,
}

impl RolledBack {
    pub(crate) fn new(log: &Log, selection: &Selection) -> Self {
        let aborted = xa_pairs(log).into_iter().filter(|pair| pair.end.is_some() && !pair.committed);
        let mut transactions: Vec<usize> = aborted.filter_map(|pair| pair.prepare).collect();
        transactions.extend(selection.ids().filter(|&id| log.traits(id).has(Trait::RolledBack)));
        transactions.sort_unstable();
        let parts = log.undone.iter().filter(|part| selection.contains(part.transaction));
        Self { transactions, parts: parts.cloned().collect() }
    }

    #[inline]
    pub(crate) fn contains(&self, transaction: usize, place: EventPlace) -> bool {
        let after =
            self.parts.partition_point(|part| (part.transaction, part.events.start) <= (transaction, place));
        let in_part = |part: &Undone| part.transaction == transaction && part.events.contains(&place);
        self.parts[..after].last().is_some_and(in_part)
            || self.transactions.binary_search(&transaction).is_ok()
    }
}
