//! Which columns of the chosen rows are written.

use binlogscope_decode::Row;
use binlogscope_log::{Filter, Log, Selection};
use binlogscope_schema::DescribedTable;
use binlogscope_text::Result;
use serde::{Deserialize, Serialize};

use crate::cell::side_by_side;
use crate::query::{Misfit, fit_tables};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Projection {
    /// By name or position.
    pub columns: Option<Vec<String>>,
    /// Of an update, only the key and what it changes.
    pub changed_only: bool,
}

impl Projection {
    /// Fails for a column that no chosen table has.
    pub fn check(&self, log: &Log, selection: &Selection, filter: &Filter) -> Result<()> {
        for name in self.columns.iter().flatten() {
            let mut has_it = |table: &DescribedTable, _: &mut _| {
                table.position(name).map(drop).ok_or_else(|| Misfit::NoColumn(name.clone()))
            };
            fit_tables(log, selection, filter, &mut has_it)?;
        }
        Ok(())
    }

    /// For each column, whether `columns` leaves it out.
    pub fn unlisted(&self, table: &DescribedTable) -> Vec<bool> {
        let mut unlisted = vec![self.columns.is_some(); table.columns.len()];
        self.columns
            .iter()
            .flatten()
            .filter_map(|name| table.position(name))
            .for_each(|at| unlisted[at] = false);
        unlisted
    }
}

/// A projection, fitted to one table.
#[derive(Clone, Default)]
pub struct HiddenColumns {
    /// For the row at hand. It is empty if no row hides any.
    hidden: Vec<bool>,
    /// Set if unchanged columns are hidden too.
    unlisted: Option<Vec<bool>>,
}

impl HiddenColumns {
    pub(crate) fn new(projection: &Projection, table: &DescribedTable) -> Self {
        let hidden = projection.columns.as_ref().map(|_| projection.unlisted(table)).unwrap_or_default();
        Self { hidden, unlisted: projection.changed_only.then(|| projection.unlisted(table)) }
    }

    /// The first column stands in for a key that is not known.
    #[inline]
    pub(crate) fn move_to(&mut self, row: &Row, table: &DescribedTable) {
        let Some(unlisted) = &self.unlisted else { return };
        self.hidden.clone_from(unlisted);
        if row.before.is_some() && row.after.is_some() {
            let key = table.key.as_deref().unwrap_or(&[0]);
            for (index, old, new) in side_by_side(row) {
                self.hidden[index] |= (new.is_none() || new == old) && !key.contains(&index);
            }
        }
    }

    #[inline(always)]
    pub fn contains(&self, column: usize) -> bool {
        self.hidden.get(column) == Some(&true)
    }
}
