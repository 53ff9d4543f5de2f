//! Tries a question on each chosen table before any row is read, so that "no match" never hides a mistake in it.

use binlogscope_log::{Filter, Log, Selection};
use binlogscope_schema::{DescribedTable, NameSource, TableName};
use binlogscope_text::{Action, Error, Result, excerpt};
use rustc_hash::FxHashSet;

use crate::tables::visit_tables;

const MOST_NOTICES: usize = 10;

/// Why a question cannot be put to a table.
#[derive(Clone, Debug)]
pub(crate) enum Misfit {
    NoColumn(String),
    NoKey,
    /// A column, and the value that its type cannot hold.
    CannotHold(String, String),
    /// A clause.
    Unsupported(String),
}

/// What makes the answer for one table less than certain. Each is a clause.
pub(crate) type Doubts = Vec<String>;

impl Misfit {
    fn needs_dump(&self, table: &DescribedTable) -> bool {
        match self {
            Self::NoColumn(_) => table.names == NameSource::Unknown,
            Self::NoKey => table.has_primary_key().is_none(),
            _ => false,
        }
    }

    fn into_error(self, name: &TableName, table: &DescribedTable) -> Error {
        let needs_dump = self.needs_dump(table);
        let (message, remedy) = match self {
            Self::NoColumn(_) if needs_dump => (
                format!("the log does not name the columns of {name}"),
                "Add a schema dump, or name columns by their position, such as @2.".into(),
            ),
            Self::NoColumn(column) => {
                let names: Vec<_> =
                    table.columns.iter().take(40).map(|column| column.name.as_str()).collect();
                (
                    format!("{name} has no column {}", excerpt(&column)),
                    format!("Its columns are {}.", names.join(", ")),
                )
            }
            Self::NoKey if needs_dump => (
                format!("the primary key of {name} is not known"),
                "Add a schema dump, or search a column.".into(),
            ),
            Self::NoKey => (format!("{name} has no primary key"), "Search a column instead.".into()),
            Self::CannotHold(column, value) => (
                format!("{name}.{column} cannot hold \"{}\"", excerpt(&value)),
                "Give the value as SELECT prints it.".into(),
            ),
            Self::Unsupported(reason) => (format!("in {name}, {reason}"), "Change the expression.".into()),
        };
        Error::new("searchRefused", message, remedy).with_action(needs_dump.then_some(Action::AddSchema))
    }
}

/// Fails if `fit` fails on every table. Otherwise it gives sentences on what the answer may lack.
pub(crate) fn fit_tables(
    log: &Log,
    selection: &Selection,
    filter: &Filter,
    fit: &mut dyn FnMut(&DescribedTable, &mut Doubts) -> Result<(), Misfit>,
) -> Result<Vec<String>> {
    let (mut fitting, mut misfits, mut notices) = (FxHashSet::default(), Vec::new(), Vec::new());
    visit_tables(log, selection, filter, |map, table, _| {
        let (name, mut doubts) = (TableName::of(map), Doubts::new());
        match fit(&table, &mut doubts) {
            Ok(()) => {
                notices.extend(doubts.iter().map(|doubt| format!("In {name}, {doubt}.")));
                fitting.insert(name.to_string());
            }
            Err(misfit) => {
                // Most tables lack a given column or cannot hold a given key, and nobody expects a match there.
                let weight = match misfit {
                    Misfit::NoColumn(_) if !misfit.needs_dump(&table) => 0,
                    Misfit::CannotHold(..) => 1,
                    _ => 2,
                };
                misfits.push((weight, name.to_string(), misfit.into_error(&name, &table)));
            }
        }
    });
    if let Some((_, name, error)) = misfits.iter().rev().max_by_key(|it| it.0).filter(|_| fitting.is_empty())
    {
        let others = misfits.iter().any(|(_, other, _)| other != name);
        let message =
            format!("{}{}", error.message, if others { ", and no other chosen table fits" } else { "" });
        return Err(Error::new(&error.code, message, &*error.remedy).with_action(error.action));
    }
    misfits.retain(|(weight, name, _)| *weight == 2 || (*weight == 0 && fitting.contains(name)));
    notices.extend(misfits.iter().map(|(.., error)| format!("Rows are left out where {}.", error.message)));
    let mut seen = FxHashSet::default();
    notices.retain(|notice| seen.insert(notice.clone()));
    let more = notices.split_off(notices.len().min(MOST_NOTICES)).len();
    notices.extend(
        (more > 0)
            .then(|| format!("There are {more} more notices of this kind. Choose a table to see them.")),
    );
    Ok(notices)
}
