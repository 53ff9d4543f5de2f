//! Which logged work took effect.

use binlogscope_log::{EventPlace, Flag, Log, RolledBackEvents, Selection, XaState, xa_pairs};
use serde::{Deserialize, Serialize};

/// The work that is in the log although it was rolled back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RolledBack {
    /// Both in log order.
    transactions: Vec<usize>,
    parts: Vec<RolledBackEvents>,
}

impl RolledBack {
    pub fn new(log: &Log, selection: &Selection) -> Self {
        let aborted = xa_pairs(&log.xa_steps).into_iter().filter(|pair| pair.state == XaState::RolledBack);
        let mut transactions: Vec<usize> = aborted.filter_map(|pair| pair.prepare).collect();
        transactions.extend(selection.ids().filter(|&id| log.flags(id).has(Flag::RolledBack)));
        transactions.sort_unstable();
        let parts = log.rolled_back_events.iter().filter(|part| selection.contains(part.transaction));
        Self { transactions, parts: parts.cloned().collect() }
    }

    #[inline]
    pub fn contains(&self, transaction: usize, place: EventPlace) -> bool {
        let after =
            self.parts.partition_point(|part| (part.transaction, part.events.start) <= (transaction, place));
        let in_part =
            |part: &RolledBackEvents| part.transaction == transaction && part.events.contains(&place);
        self.parts[..after].last().is_some_and(in_part)
            || self.transactions.binary_search(&transaction).is_ok()
    }
}
