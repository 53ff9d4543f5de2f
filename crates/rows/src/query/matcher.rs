//! A query, fitted to one table.

use binlogscope_decode::value::ValueFormat;
use binlogscope_decode::{Cell, Error, Image, Row};
use binlogscope_schema::{DescribedColumn, DescribedTable, NameSource};
use binlogscope_text::{counted, excerpt};
use rustc_hash::FxHashSet;

use super::bind::bind;
use super::evaluate::Evaluator;
use super::misfit::{Doubts, Misfit};
use super::readings::{comparable, doubt_collation, readings, rule_of};
use super::request::{RowQuery, RowSearch};
use super::term::Term;
use crate::cell::{CellReader, resolve};
use crate::compare::{Kind, Rule, Value, fold};

/// A key's values have two readings each only if white space was pasted with them.
const MAX_KEY_READINGS: usize = 64;

/// What one column must hold.
#[derive(Clone)]
enum Sought {
    /// One of these values.
    Whole(Rule, Vec<Value<'static>>),
    /// This folded text.
    Part(String),
}

#[derive(Clone, Default)]
pub(crate) struct Matcher {
    /// By column. One match is enough, except for the parts of a key.
    sought: Option<(Vec<Option<Sought>>, usize)>,
    /// The key's columns, and the wanted keys and starts of keys.
    keys: Option<(Vec<usize>, FxHashSet<Vec<u8>>)>,
    condition: Option<Term>,
    buffers: Buffers,
}

#[derive(Clone, Default)]
struct Buffers {
    reader: CellReader,
    folded: String,
    scratch: Vec<u8>,
    document: Vec<u8>,
    key: Vec<u8>,
}

/// The first column stands in for the key of a table of which nothing is known.
fn key_columns(table: &DescribedTable, doubts: &mut Doubts) -> Result<Vec<usize>, Misfit> {
    let Some(key) = table.key.clone() else {
        doubts.push(
            "the primary key is not known without a schema dump, so the first column stands in for it".into(),
        );
        return (table.names == NameSource::Unknown).then(|| vec![0]).ok_or(Misfit::NoKey);
    };
    if !key.is_sorted() {
        let names: Vec<_> = key.iter().map(|&index| table.columns[index].name.as_str()).collect();
        doubts.push(format!("a key's values are read in the key's order: {}", names.join(", ")));
    }
    Ok(key)
}

/// A value for each of the key's first columns. The last column takes any further commas.
fn key_parts<'a>(parts: &'a [String], columns: &'a [usize]) -> impl Iterator<Item = (usize, String)> + 'a {
    let part =
        move |at: usize| if at + 1 == columns.len() { parts[at..].join(",") } else { parts[at].clone() };
    columns.iter().take(parts.len()).enumerate().map(move |(at, &column)| (column, part(at)))
}

fn doubt(column: &DescribedColumn, doubts: &mut Doubts) {
    doubts.extend(doubt_collation(column));
    if matches!(column.format, ValueFormat::Enum(None) | ValueFormat::Set(None)) {
        doubts.push(format!("the labels of {} are not known, so only their numbers are found", column.name));
    }
}

impl Sought {
    fn new(text: &str, column: &DescribedColumn, search: &RowSearch) -> Option<Self> {
        if search.contains == Some(true) {
            let mut folded = String::new();
            fold(text, &mut folded);
            return Some(Self::Part(folded));
        }
        let mut values = readings(text, column);
        values.extend(
            (search.column.is_some() && text.trim().eq_ignore_ascii_case("NULL")).then_some(Value::Null),
        );
        (!values.is_empty()).then(|| Self::Whole(rule_of(column), values))
    }

    /// What each column must hold, and how many must.
    fn all(
        search: &RowSearch,
        table: &DescribedTable,
        doubts: &mut Doubts,
    ) -> Result<(Vec<Option<Self>>, usize), Misfit> {
        let places: Vec<_> = if let Some(name) = search.column.as_deref().map(str::trim) {
            let index = table.position(name).or_else(|| table.position(name.trim_matches('`')));
            vec![(index.ok_or_else(|| Misfit::NoColumn(name.into()))?, search.value.clone())]
        } else if search.key == Some(true) {
            let parts: Vec<_> = search.value.split(',').map(String::from).collect();
            key_parts(&parts, &key_columns(table, doubts)?).collect()
        } else {
            let is_unlabelled =
                |it: &&DescribedColumn| matches!(it.format, ValueFormat::Enum(None) | ValueFormat::Set(None));
            table.columns.iter().filter(is_unlabelled).for_each(|column| doubt(column, doubts));
            return Ok((
                table.columns.iter().map(|column| Self::new(&search.value, column, search)).collect(),
                1,
            ));
        };
        let mut all = vec![None; table.columns.len()];
        for (index, text) in &places {
            let column = &table.columns[*index];
            doubt(column, doubts);
            let misfit = || Misfit::CannotHold(column.name.clone(), text.clone());
            all[*index] = Some(Self::new(text, column, search).ok_or_else(misfit)?);
        }
        Ok((all, places.len()))
    }
}

/// The ways in which one key can be written, or the part that its column cannot hold.
fn written_keys(parts: &[String], columns: &[usize], table: &DescribedTable) -> Result<Vec<Vec<u8>>, Misfit> {
    key_parts(parts, columns).try_fold(vec![Vec::new()], |starts, (index, text)| {
        let column = &table.columns[index];
        let mut keys = Vec::new();
        for value in readings(&text, column) {
            for mut key in starts.iter().take(MAX_KEY_READINGS).cloned() {
                rule_of(column).write_key(&value, &mut key);
                keys.push(key);
            }
        }
        Some(keys)
            .filter(|keys| !keys.is_empty())
            .ok_or_else(|| Misfit::CannotHold(column.name.clone(), text))
    })
}

fn key_set(
    keys: &[Vec<String>],
    table: &DescribedTable,
    doubts: &mut Doubts,
) -> Result<(Vec<usize>, FxHashSet<Vec<u8>>), Misfit> {
    let (columns, mut set, mut first_misfit, mut misfits) =
        (key_columns(table, doubts)?, FxHashSet::default(), None, 0);
    columns.iter().for_each(|&index| doubt(&table.columns[index], doubts));
    for parts in keys {
        match written_keys(parts, &columns, table) {
            Ok(written) => set.extend(written),
            Err(misfit) => (_, misfits) = (first_misfit.get_or_insert(misfit), misfits + 1),
        }
    }
    match first_misfit {
        Some(misfit) if set.is_empty() => return Err(misfit),
        Some(Misfit::CannotHold(column, text)) => {
            doubts.push(format!(
                "{column} cannot hold {} of the list, such as \"{}\"",
                counted(misfits, "key"),
                excerpt(&text)
            ));
        }
        _ => {}
    }
    Ok((columns, set))
}

impl Matcher {
    pub fn new(query: &RowQuery, table: &DescribedTable, doubts: &mut Doubts) -> Result<Self, Misfit> {
        let condition = |parsed: &Result<_, String>| {
            let term = bind(parsed.as_ref().map_err(|it| Misfit::Unsupported(it.clone()))?, table, doubts)?;
            let is_test = term.kind.is_number() || term.kind == Kind::Null;
            let misfit =
                Misfit::Unsupported(format!("the condition is {}, and no comparison", term.kind.name()));
            is_test.then_some(term).ok_or(misfit)
        };
        Ok(Self {
            condition: query.condition().map(condition).transpose()?,
            sought: query.search.as_ref().map(|search| Sought::all(search, table, doubts)).transpose()?,
            keys: query.keys.as_ref().map(|keys| key_set(keys, table, doubts)).transpose()?,
            buffers: Buffers::default(),
        })
    }

    /// `None` if the log does not say.
    #[inline]
    pub fn matches(&mut self, row: &Row, table: &DescribedTable) -> Result<Option<bool>, Error> {
        if (self.sought.is_some() || self.keys.is_some()) && !self.has_value_and_key(row, table)? {
            return Ok(Some(false));
        }
        let Some(term) = &self.condition else { return Ok(Some(true)) };
        Evaluator { row, columns: &table.columns, scratch: &mut self.buffers.scratch }.holds(term)
    }

    #[inline(never)]
    fn has_value_and_key(&mut self, row: &Row, table: &DescribedTable) -> Result<bool, Error> {
        let (buffers, columns) = (&mut self.buffers, &table.columns[..]);
        let (mut has_value, mut has_key) = (self.sought.is_none(), self.keys.is_none());
        for image in [&row.before, &row.after].into_iter().flatten() {
            if let Some((sought, needed)) = self.sought.as_ref().filter(|_| !has_value) {
                has_value = buffers.holds(image, row, (sought, *needed), columns)?;
            }
            if let Some((key, wanted)) = self.keys.as_ref().filter(|_| !has_key) {
                has_key = buffers.has_key(image, row, (key, wanted), columns)?;
            }
        }
        Ok(has_value && has_key)
    }
}

impl Buffers {
    fn holds(
        &mut self,
        image: &Image,
        row: &Row,
        (sought, mut needed): (&[Option<Sought>], usize),
        columns: &[DescribedColumn],
    ) -> Result<bool, Error> {
        let before = row.before.as_ref();
        // An after image may have only the changed part of a key.
        let kept =
            before.filter(|_| needed > 1).into_iter().flat_map(Image::cells).filter(|it| !image.has(it.0));
        for (index, cell) in image.cells().chain(kept) {
            let holds = match &sought[index] {
                None => false,
                Some(Sought::Part(part)) => {
                    self.reader.read((index, cell), before, columns)?.is_some_and(|shown| {
                        fold(shown.text, &mut self.folded);
                        self.folded.contains(part)
                    })
                }
                Some(Sought::Whole(rule, values)) => {
                    match resolve(cell, index, before, &mut self.document)? {
                        Cell::Value(bytes) => {
                            let found =
                                comparable(Value::read(bytes, &columns[index], &mut self.scratch)?.0, *rule);
                            values
                                .iter()
                                .any(|value| rule.compare(&found, value, false).is_some_and(|it| it.is_eq()))
                        }
                        other => other == Cell::Null && matches!(values.last(), Some(Value::Null)),
                    }
                }
            };
            needed -= usize::from(holds);
            if needed == 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_key(
        &mut self,
        image: &Image,
        row: &Row,
        (key, wanted): (&[usize], &FxHashSet<Vec<u8>>),
        columns: &[DescribedColumn],
    ) -> Result<bool, Error> {
        self.key.clear();
        for &index in key {
            let cell = image.cell(index).or_else(|| row.before.as_ref()?.cell(index));
            let Some(Cell::Value(bytes)) = cell else { break };
            let rule = rule_of(&columns[index]);
            rule.write_key(
                &comparable(Value::read(bytes, &columns[index], &mut self.scratch)?.0, rule),
                &mut self.key,
            );
            if wanted.contains(&self.key) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
