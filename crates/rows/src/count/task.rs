//! Counts rows by their values on the workers.

use std::hash::{DefaultHasher, Hasher};
use std::io::Write;

use binlogscope_decode::{Error, Event, Item, Row};
use binlogscope_log::Task;
use binlogscope_schema::expression::parse_list;
use binlogscope_schema::{DescribedColumn, DescribedTable};
use binlogscope_text::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::cell::CellReader;
use crate::chooser::RowChooser;
use crate::compare::{Kind, Rule, Value};
use crate::follow::{Fingerprint, Logged};
use crate::query::{Doubts, Evaluator, Misfit, Term, bind, doubt_collation, round_as_shown};

const PIECE_BYTES: usize = 4 << 20;
/// What a group takes beside its values.
const GROUP_BYTES: usize = 96;

/// The expressions of `by`, bound to a table.
pub(super) fn terms(by: &str, table: &DescribedTable, doubts: &mut Doubts) -> Result<Vec<Term>, Misfit> {
    let bound = |(expression, _): &_| {
        let mut term = bind(expression, table, doubts)?;
        round_as_shown(&mut term, table);
        doubts.extend(term.column().and_then(|index| doubt_collation(&table.columns[index])));
        let is_hex = term.kind == Kind::Hex;
        Some(term).filter(|_| !is_hex).ok_or(Misfit::Unsupported("a literal is nothing to count by".into()))
    };
    parse_list(by).map_err(Misfit::Unsupported)?.iter().map(bound).collect()
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CountPiece {
    /// Each with its count and the text of its values, as [`Logged`] cells. A group may come several times.
    pub(super) groups: Vec<(Fingerprint, u64, ByteBuf)>,
    pub(super) rolled_back: u64,
    pub(super) undecided: u64,
}

#[derive(Clone, Default)]
struct Counter {
    piece: CountPiece,
    bytes: usize,
    /// A place in the piece's groups for the cells as they are logged and the outcomes of tests, which spares reading them.
    known: FxHashMap<Vec<u8>, usize>,
    key: Vec<u8>,
    scratch: Vec<u8>,
    reader: CellReader,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CountTask {
    /// A table is prepared with a number of its own, and its terms.
    chooser: RowChooser<(u32, Option<Vec<Term>>)>,
    by: String,
    /// The tables do not compare their values alike, so only equal texts are one group.
    is_by_text: bool,
    tables: u32,
    #[serde(skip)]
    counter: Counter,
}

impl Counter {
    /// Appends to a group's key and to its text.
    fn write_value(
        &mut self,
        term: &Term,
        row: &Row,
        columns: &[DescribedColumn],
        [key, shown]: [&mut Vec<u8>; 2],
    ) -> Result<(), Error> {
        let (rule, mut evaluator) =
            (term.kind.rule(), Evaluator { row, columns, scratch: &mut self.scratch });
        let (cell, value) = (term.column().zip(evaluator.cell(term)), evaluator.value(term)?);
        let mut text = Vec::new();
        match (&value, cell) {
            (Value::Null | Value::Unknown, _) => {}
            (_, Some(cell)) => text.extend(
                self.reader.read(cell, row.before.as_ref(), columns)?.map_or("", |it| it.text).bytes(),
            ),
            (Value::Exact(number), _) => _ = write!(text, "{number}"),
            (Value::Double(number), _) => _ = write!(text, "{number}"),
            (Value::Text(own) | Value::Json(own), _) => text.extend(own.bytes()),
            _ => {}
        }
        match value {
            Value::Null => Logged::Null.write(shown),
            Value::Unknown => Logged::Absent.write(shown),
            _ => Logged::Value(&text).write(shown),
        }
        match value {
            // An ENUM's invalid value is shown as the empty label is.
            Value::Label(_, number @ 0) | Value::Label(None, number) => {
                Rule::Exact.write_key(&Value::Exact(i128::from(number).into()), key)
            }
            Value::Bytes(_) => rule.write_key(&value, key),
            _ => rule.write_key(&rule.convert(value), key),
        }
        Ok(())
    }

    #[inline]
    fn add(
        &mut self,
        row: &Row,
        (table, terms): (u32, &[Term]),
        columns: &[DescribedColumn],
        is_by_text: bool,
    ) -> Result<(), Error> {
        self.key.clear();
        self.key.extend(table.to_le_bytes());
        let (mut evaluator, mut is_logged) = (Evaluator { row, columns, scratch: &mut self.scratch }, true);
        for term in terms {
            if term.kind == Kind::Truth {
                self.key.push(evaluator.outcome(term)?);
            } else {
                let cell = Logged::from(evaluator.cell(term));
                cell.write(&mut self.key);
                is_logged &= term.column().is_some() && cell != Logged::Unknown;
            }
        }
        match self.known.get(&self.key).filter(|_| is_logged) {
            Some(&group) => self.piece.groups[group].1 += 1,
            None => self.add_new(row, terms, columns, is_by_text, is_logged)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn add_new(
        &mut self,
        row: &Row,
        terms: &[Term],
        columns: &[DescribedColumn],
        is_by_text: bool,
        is_logged: bool,
    ) -> Result<(), Error> {
        let (mut key, mut shown, mut hasher) = (Vec::new(), Vec::new(), DefaultHasher::new());
        for term in terms {
            self.write_value(term, row, columns, [&mut key, &mut shown])?;
        }
        hasher.write(if is_by_text { &shown } else { &key });
        if !is_logged {
            self.key.truncate(size_of::<u32>());
            // No logged cell starts with this byte.
            self.key.push(u8::MAX);
            self.key.extend_from_slice(&shown);
        }
        let groups = &mut self.piece.groups;
        let group = *self.known.entry(self.key.clone()).or_insert_with(|| {
            self.bytes += GROUP_BYTES + self.key.len() + shown.len();
            groups.push((Fingerprint::new(hasher.finish()).unwrap_or(Fingerprint::MAX), 0, shown.into()));
            groups.len() - 1
        });
        groups[group].1 += 1;
        Ok(())
    }
}

impl CountTask {
    pub(super) fn new(chooser: RowChooser<(u32, Option<Vec<Term>>)>, by: &str, is_by_text: bool) -> Self {
        Self { chooser, by: by.into(), is_by_text, tables: 0, counter: Counter::default() }
    }

    fn event(&mut self, event: &Event) -> Result<(), Error> {
        let prepare = |_: &_, table: &DescribedTable| {
            self.tables += 1;
            (self.tables, terms(&self.by, table, &mut Vec::new()).ok())
        };
        let Some(chosen) = self.chooser.choose(event, prepare)?.filter(|it| it.table.prepared.1.is_some())
        else {
            return Ok(());
        };
        chosen.rows.visit(|row| {
            let verdict = chosen.table.judge(row)?;
            self.counter.piece.undecided += u64::from(verdict.is_none());
            if let (Some(true), (number, Some(terms))) = (verdict, &chosen.table.prepared) {
                self.counter.piece.rolled_back += u64::from(chosen.rolled_back);
                self.counter.add(row, (*number, terms), &chosen.table.described.columns, self.is_by_text)?;
            }
            Ok(())
        })
    }
}

impl Task for CountTask {
    type Piece = CountPiece;

    fn item(&mut self, item: &Item) -> Result<()> {
        let Item::Event(event) = item else { return Ok(()) };
        Ok(self.event(event).map_err(|error| error.at(event.offset))?)
    }

    fn is_full(&self) -> bool {
        self.counter.bytes >= PIECE_BYTES
    }

    fn take(&mut self) -> CountPiece {
        self.counter.known.clear();
        self.counter.bytes = 0;
        std::mem::take(&mut self.counter.piece)
    }
}
