//! Runs a search's passes, and joins their pieces.

use binlogscope_log::{Filter, Host, Log, Pipeline, Selection};
use binlogscope_text::Result;

use super::sighting::{RowPlace, Sighting};
use super::task::{Goal, SearchPiece, SearchTask};
use crate::grid::{GridRow, GridTable};
use crate::query::RowQuery;

pub(super) struct Searcher<'a, H> {
    pub log: &'a Log,
    pub host: &'a H,
    pub filter: &'a Filter,
    pub query: Option<&'a RowQuery>,
}

/// What is at some places, in log order.
#[derive(Default)]
pub(super) struct Contents {
    /// Each with its place among all rows of its transaction.
    rows: Vec<(RowPlace, GridRow, u64)>,
    pub tables: Vec<GridTable>,
    statements: Vec<(RowPlace, String)>,
}

impl Contents {
    pub fn row(&self, place: RowPlace) -> Option<(&GridRow, u64)> {
        let (_, row, ordinal) = &self.rows[self.rows.binary_search_by_key(&place, |row| row.0).ok()?];
        Some((row, *ordinal))
    }

    pub fn statement(&self, place: RowPlace) -> Option<&String> {
        self.statements.iter().find(|known| known.0 == place).map(|known| &known.1)
    }
}

impl<H: Host> Searcher<'_, H> {
    async fn run(
        &self,
        selection: &Selection,
        task: SearchTask,
        add: &mut dyn FnMut(SearchPiece) -> Result<()>,
    ) -> Result<()> {
        let mut pieces = Pipeline::new(self.log, self.host, selection, task);
        while let Some(piece) = pieces.next().await? {
            add(piece)?;
        }
        Ok(())
    }

    /// Gives the number of rows that the log cannot decide the query for, and the first transaction with one.
    pub async fn sight(
        &self,
        selection: &Selection,
        goal: Goal,
        add: &mut dyn FnMut(Vec<Sighting>) -> Result<()>,
    ) -> Result<Option<(u64, usize)>> {
        let (task, mut undecided) =
            (SearchTask::new(self.log, selection, self.filter, self.query, goal), None);
        self.run(selection, task, &mut |piece| {
            if let Some((count, first)) = piece.undecided {
                undecided.get_or_insert((0, first)).0 += count;
            }
            add(piece.sightings)
        })
        .await?;
        Ok(undecided)
    }

    /// The places are in log order.
    pub async fn read(&self, mut places: Vec<RowPlace>) -> Result<Contents> {
        places.dedup();
        let selection = Selection::of_ids(places.iter().map(|place| place.transaction).collect());
        let goal = Goal::Read(places, self.filter.clone().into());
        let task = SearchTask::new(self.log, &selection, &Filter::default(), None, goal);
        let (mut contents, mut last) = (Contents::default(), None);
        self.run(&selection, task, &mut |piece| {
            let in_all = |transaction, [passing, all]: [u64; 2]| {
                let earlier: [u64; 2] =
                    last.filter(|&(id, _)| id == transaction).map_or([0; 2], |(_, rows)| rows);
                [earlier[0] + passing, earlier[1] + all]
            };
            for (row, (place, passed)) in piece.rows.into_iter().zip(piece.places) {
                let [index, ordinal] = in_all(row.transaction, passed);
                let table = piece.tables[row.table].place_in(&mut contents.tables);
                contents.rows.push((place, GridRow { index, table, ..row }, ordinal));
            }
            contents.statements.extend(piece.statements);
            last =
                piece.last.map(|(transaction, passed)| (transaction, in_all(transaction, passed))).or(last);
            Ok(())
        })
        .await?;
        Ok(contents)
    }
}
