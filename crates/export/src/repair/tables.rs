//! The damaged tables, with the user's choice for each column.

use binlogscope_log::Log;
use binlogscope_rows::follow::{FollowedTable, FollowedTables, KeyKind, TableVersion};
use binlogscope_rows::quoted_name;
use binlogscope_schema::{TableName, same_name};
use binlogscope_text::{Error, Result, is_control_or_bidi};

use super::request::RepairRequest;
use super::value::ColumnForm;
use crate::sql::{Reason, SqlColumn, table_refusal};

/// What to do with a column's damaged cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    /// Restore those that nothing has changed since.
    Restore,
    Add,
    Overwrite,
    Leave,
}

pub(super) struct Column {
    pub choice: Choice,
    pub generated: bool,
    /// Whether it is known to have ON UPDATE CURRENT_TIMESTAMP.
    pub ticks: bool,
    /// Whether it may have.
    pub may_tick: bool,
    pub quoted_name: Vec<u8>,
}

pub(super) struct Table<'a> {
    pub followed: &'a FollowedTable,
    pub name: String,
    pub quoted_name: Vec<u8>,
    pub columns: Vec<Column>,
    /// Whether inserts and deletes are no part of the mistake.
    pub only_updates: bool,
}

pub(super) struct Version {
    pub table: usize,
    /// By the table map's columns. One that is dropped later has none.
    pub forms: Vec<Option<ColumnForm>>,
}

pub(super) struct Tables<'a> {
    pub all: Vec<Table<'a>>,
    pub versions: Vec<Version>,
    /// The named columns of tables that the mistake did not change.
    pub unused_choices: Vec<String>,
}

pub(super) fn quoted_table(name: &TableName) -> Vec<u8> {
    [quoted_name(&name.schema), quoted_name(&name.name)].join(&b'.')
}

impl<'a> Tables<'a> {
    pub fn new(log: &Log, followed: &'a FollowedTables, request: &RepairRequest) -> Result<Self> {
        let only_updates = request.only.iter().flatten().next().is_some();
        let all = followed.tables.iter().map(|table| Table::new(table, only_updates)).collect();
        let versions = followed.versions.iter().map(|version| Version::new(log, followed, version));
        let mut tables = Self { all, versions: versions.collect::<Result<_>>()?, unused_choices: Vec::new() };
        let lists = [
            (&request.only, Choice::Restore),
            (&request.additive, Choice::Add),
            (&request.overwrite, Choice::Overwrite),
            (&request.leave, Choice::Leave),
        ];
        let mut decided = Vec::new();
        for (names, choice) in lists {
            for name in names.iter().flatten() {
                let Some(place) = tables.find(log, name)? else { continue };
                if decided.iter().any(|&(other, earlier)| other == place && earlier != choice) {
                    return Err(Error::bad_request(format!("{name} has two choices"), "Give one of them."));
                }
                decided.extend((choice != Choice::Restore).then_some((place, choice)));
                tables.all[place.0].choose(place.1, choice, name)?;
            }
        }
        Ok(tables)
    }

    /// The places of a column's table and of the column, unless the mistake did not change the table.
    fn find(&mut self, log: &Log, given: &str) -> Result<Option<(usize, usize)>> {
        let plain = given.trim().replace('`', "");
        let column_in = |table: &TableName| {
            let rest = |prefix: String| plain.strip_prefix(&prefix.replace('`', ""));
            rest(format!("{table}.")).or_else(|| rest(format!("{}.", table.name)))
        };
        let damaged = self.all.iter().enumerate().filter(|(_, table)| table.followed.chosen_changes > 0);
        let named: Vec<_> =
            damaged.filter_map(|(at, table)| Some((at, table, column_in(&table.followed.name)?))).collect();
        let mut found = named.iter().filter_map(|&(at, table, column)| {
            let mut names = table.followed.columns.iter().map(|it| it.name.replace('`', ""));
            Some((at, names.position(|name| same_name(&name, column))?))
        });
        let remedy = "Name it as SCHEMA.TABLE.COLUMN, as it is at the end of the log.";
        match (found.next(), found.next()) {
            (Some(place), None) => Ok(Some(place)),
            (Some(_), Some(_)) => Err(Error::bad_request(format!("{given} names several columns"), remedy)),
            _ if named.is_empty() && log.history.names().any(|table| column_in(table).is_some()) => {
                self.unused_choices.push(given.into());
                Ok(None)
            }
            _ => Err(Error::bad_request(format!("the mistake's tables have no column {given}"), remedy)),
        }
    }
}

impl<'a> Table<'a> {
    fn new(followed: &'a FollowedTable, only_updates: bool) -> Self {
        let columns = followed.columns.iter().map(|column| {
            let ticks = column.on_update == Some(true);
            Column {
                choice: if only_updates && !ticks { Choice::Leave } else { Choice::Restore },
                generated: column.generated,
                ticks,
                may_tick: column.on_update != Some(false),
                quoted_name: quoted_name(&column.name),
            }
        });
        let (name, quoted_name) = (followed.name.to_string(), quoted_table(&followed.name));
        Self { followed, name, quoted_name, columns: columns.collect(), only_updates }
    }

    /// Whether it is a number that is in no unique or foreign key.
    pub fn can_add_to(&self, column: usize) -> bool {
        let mut keys = self.followed.keys.iter().filter(|key| key.kind != KeyKind::WholeRow);
        self.followed.columns[column].is_number && !keys.any(|key| key.columns.contains(&column))
    }

    fn choose(&mut self, column: usize, choice: Choice, name: &str) -> Result<()> {
        if self.columns[column].generated {
            let remedy = "Name the columns that it is computed from.";
            return Err(Error::bad_request(format!("{name} is a generated column"), remedy));
        }
        if choice == Choice::Add && !self.can_add_to(column) {
            let fault =
                if self.followed.columns[column].is_number { "is part of a key" } else { "is not a number" };
            let remedy = "Only a quantity that later work adds to, such as a balance, can be additive.";
            return Err(Error::bad_request(format!("the additive column {name} {fault}"), remedy));
        }
        self.columns[column].choice = choice;
        Ok(())
    }
}

impl Version {
    fn new(log: &Log, followed: &FollowedTables, version: &TableVersion) -> Result<Self> {
        let (map, table) = (&log.maps[version.map], &followed.tables[version.table]);
        let mut names = table.columns.iter().map(|it| &it.name).chain([&table.name.schema, &table.name.name]);
        let hidden =
            names.any(|name| name.contains(is_control_or_bidi)).then_some(Reason::UnusableDatabaseName);
        if let Some(reason) = table_refusal(map, &version.described).or(hidden)
            && table.chosen_changes > 0
        {
            return Err(reason.into_error(log, version.first_transaction, true));
        }
        let forms = version.places.iter().enumerate().map(|(source, places)| {
            let (place, own) = (*places)?;
            let (last, name) = (&version.last.columns[own], &table.columns[place].name);
            Some(ColumnForm {
                place,
                sql: SqlColumn { name: quoted_name(name), ..SqlColumn::new(map, &version.described, source) },
                redefinitions: last.redefinitions,
                conversion: last.conversion,
                ends_as_number: last.is_number,
                unknown_conversion: Reason::UnknownConversion { column: format!("{}.{name}", table.name) },
            })
        });
        Ok(Self { table: version.table, forms: forms.collect() })
    }
}
