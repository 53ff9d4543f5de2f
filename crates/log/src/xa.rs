//! Pairs each XA prepare with its commit or rollback.

use binlogscope_decode::XaId;
use binlogscope_text::Labelled;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum XaAction {
    Prepare,
    OnePhaseCommit,
    Commit,
    Rollback,
}

#[derive(Clone, Debug)]
pub struct XaStep {
    pub transaction: usize,
    pub id: XaId,
    pub action: XaAction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum XaState {
    InDoubt,
    Committed,
    RolledBack,
    /// Its id was prepared again, so it had an outcome that is not in the open files.
    SettledElsewhere,
}

impl Labelled for XaState {
    const LABELS: &[(Self, &str)] = &[
        (Self::InDoubt, "In doubt"),
        (Self::Committed, "Committed"),
        (Self::RolledBack, "Rolled back"),
        (Self::SettledElsewhere, "Settled in a file that is not open"),
    ];
}

/// The two groups of an XA transaction. Either may lie outside the log.
#[derive(Clone, Copy)]
pub struct XaPair<'a> {
    pub id: &'a XaId,
    pub state: XaState,
    pub prepare: Option<usize>,
    pub outcome: Option<usize>,
}

/// In the order of their first step.
pub fn xa_pairs(steps: &[XaStep]) -> Vec<XaPair<'_>> {
    let (mut pairs, mut open) = (Vec::<XaPair>::new(), FxHashMap::<&XaId, usize>::default());
    for &XaStep { transaction, ref id, action } in steps {
        let state = match action {
            XaAction::Commit => XaState::Committed,
            XaAction::Rollback => XaState::RolledBack,
            XaAction::Prepare | XaAction::OnePhaseCommit => XaState::SettledElsewhere,
        };
        let outcome = (state != XaState::SettledElsewhere).then_some(transaction);
        match open.remove(id) {
            Some(at) => pairs[at] = XaPair { state, outcome, ..pairs[at] },
            None if outcome.is_some() => pairs.push(XaPair { id, state, prepare: None, outcome }),
            None => {}
        }
        if action == XaAction::Prepare {
            open.insert(id, pairs.len());
            pairs.push(XaPair { id, state: XaState::InDoubt, prepare: Some(transaction), outcome: None });
        }
    }
    pairs
}
