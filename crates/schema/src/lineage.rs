//! Which table has which name at each point of a log, and which statements made it what it is.
//!
//! A point is a number of transactions that have run. This needs no dump: what a table looked like before the
//! log is left open here, and a dump then fills it in.

use std::sync::Arc;

use binlogscope_decode::value::Charset;
use rustc_hash::FxHashMap;

use crate::alteration::Alteration;
use crate::collation::Collation;
use crate::ddl::Ddl;
use crate::definition::{Definition, Reference, TableName};
use crate::statement::{IfExists, Statement, TableBody};

pub(crate) enum Origin {
    /// The table is older than the log.
    Earlier,
    /// A statement that could not be followed made or changed it.
    NotFollowed,
    Created(Creation),
    Altered(usize, Box<Alteration>),
}

pub(crate) struct Creation {
    pub definition: Definition,
    /// The database, if the log has not said what its default character set is.
    pub inherits_from: Option<String>,
}

/// A table's columns and keys between two statements. A copy made with LIKE has the shape of its model.
pub(crate) struct Shape {
    pub origin: Origin,
    /// The first shape that it stems from.
    pub root: usize,
    /// The table maps that were written while it held.
    pub maps: Vec<usize>,
    /// A CREATE TABLE IF NOT EXISTS that may have made the table, and its point.
    pub if_missing: Option<(usize, Creation)>,
}

/// What happens to a table's rows, or to the way to address them.
pub(crate) enum Step {
    /// The shape that results.
    Altered(usize),
    Renamed(TableName),
    /// Rows come or go without being logged, or the table is dropped.
    RowsReplaced,
    /// An online migration puts this table, with a copy of the rows, in its place.
    Succeeded(usize),
}

#[derive(Default)]
pub(crate) struct Table {
    pub first_name: Option<TableName>,
    /// Each with its transaction.
    pub steps: Vec<(usize, Step)>,
    pub is_created: bool,
    /// The table that it began as a copy of.
    pub model: Option<usize>,
    /// If it was copied as text: the shape of its model, and its own first one.
    pub copied_shapes: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Holder {
    pub table: usize,
    pub shape: usize,
}

/// Who has a name from a point on.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub from: usize,
    pub holder: Option<Holder>,
}

#[derive(Default)]
pub(crate) struct Database {
    /// The first point at which a statement may have changed its default character set, and that set now.
    pub changed_at: Option<usize>,
    pub charset: Option<Charset>,
    collation: Option<Collation>,
    pub is_created: bool,
    /// The first point at which it was empty.
    emptied_at: Option<usize>,
    /// The names that tables may have had since it was last empty.
    names: Vec<TableName>,
}

#[derive(Default)]
pub(crate) struct Lineage {
    /// Whether names that differ in letter case are the same, as under `lower_case_table_names`.
    pub folds_case: bool,
    pub has_capitals: bool,
    /// How often the log did what a server would have refused.
    pub contradictions: usize,
    pub shapes: Vec<Shape>,
    pub tables: Vec<Table>,
    pub names: FxHashMap<TableName, Vec<Span>>,
    pub databases: FxHashMap<String, Database>,
    /// The table of each trigger, or `None` once it is dropped.
    pub triggers: FxHashMap<TableName, Option<TableName>>,
    /// Each foreign key with the table that has it.
    pub references: Vec<(TableName, Reference)>,
    /// The names whose holder the last statement changed.
    pub changed: Vec<TableName>,
    /// By connection and name.
    temporary: FxHashMap<(u32, TableName), Holder>,
    /// The point after the statement at hand.
    now: usize,
}

pub(crate) fn span_at(spans: &[Span], point: usize) -> Option<Holder> {
    spans[..spans.partition_point(|span| span.from <= point)].last()?.holder
}

impl Lineage {
    pub fn steps_after(&self, table: usize, transaction: usize) -> &[(usize, Step)] {
        let steps = &self.tables[table].steps;
        &steps[steps.partition_point(|&(at, _)| at <= transaction)..]
    }

    /// If the table is still an online migration's shadow: the transaction in which it takes its model's place.
    pub fn swap_of_shadow(&self, table: usize, transaction: usize) -> Option<usize> {
        let steps = self.steps_after(self.tables[table].model?, transaction);
        steps.iter().find(|(_, step)| matches!(step, Step::Succeeded(it) if *it == table)).map(|&(at, _)| at)
    }

    pub fn new(folds_case: bool) -> Self {
        Self { folds_case, ..Self::default() }
    }

    pub fn key(&self, name: &TableName) -> TableName {
        if self.folds_case { name.to_lowercase() } else { name.clone() }
    }

    fn database(&mut self, name: &str) -> &mut Database {
        self.databases.entry(if self.folds_case { name.to_lowercase() } else { name.into() }).or_default()
    }

    fn add_shape(&mut self, origin: Origin) -> usize {
        let root = if let Origin::Altered(parent, _) = origin {
            self.shapes[parent].root
        } else {
            self.shapes.len()
        };
        self.shapes.push(Shape { origin, root, maps: Vec::new(), if_missing: None });
        self.shapes.len() - 1
    }

    fn add_table(&mut self, name: &TableName, shape: usize) -> Holder {
        self.tables.push(Table { first_name: Some(self.key(name)), ..Table::default() });
        Holder { table: self.tables.len() - 1, shape }
    }

    /// A name that is new to the log may belong to a table that is older.
    pub fn spans(&mut self, name: &TableName) -> &mut Vec<Span> {
        self.has_capitals |= *name != name.to_lowercase();
        let key = self.key(name);
        if !self.names.contains_key(&key) {
            let shape = self.add_shape(Origin::Earlier);
            let mut spans = vec![Span { from: 0, holder: Some(self.add_table(name, shape)) }];
            let database = self.database(&name.schema);
            database.names.push(key.clone());
            spans.extend(database.emptied_at.map(|from| Span { from, holder: None }));
            self.names.insert(key.clone(), spans);
        }
        self.names.entry(key).or_default()
    }

    fn holder(&mut self, name: &TableName) -> Option<Holder> {
        self.spans(name).last()?.holder
    }

    /// The holder of a name that a statement or a table map shows to be in use.
    fn existing(&mut self, name: &TableName) -> Holder {
        self.holder(name).unwrap_or_else(|| {
            self.contradictions += 1;
            let shape = self.add_shape(Origin::NotFollowed);
            let holder = self.add_table(name, shape);
            self.set(name, Some(holder));
            holder
        })
    }

    fn set(&mut self, name: &TableName, holder: Option<Holder>) {
        let (from, key) = (self.now, self.key(name));
        self.spans(name).push(Span { from, holder });
        if holder.is_some() {
            self.database(&name.schema).names.push(key.clone());
        }
        self.changed.push(key);
    }

    fn step(&mut self, holder: Holder, step: Step) {
        self.tables[holder.table].steps.push((self.now - 1, step));
    }

    /// Notes that a table map was written after the last statement.
    pub fn saw_map(&mut self, name: &TableName, map: usize) {
        let shape = self.existing(name).shape;
        let maps = &mut self.shapes[shape].maps;
        if maps.last() != Some(&map) {
            maps.push(map);
        }
    }

    pub fn follow(&mut self, statement: Statement, ddl: &Ddl) {
        self.now = ddl.transaction + 1;
        self.changed.clear();
        match statement {
            Statement::CreateDatabase { name, if_exists, charset, collation } => {
                let (now, database) = (self.now, self.database(&name));
                let is_gone = database.emptied_at.is_some() && !database.is_created;
                if if_exists != IfExists::Keep || ddl.has_xid || is_gone {
                    database.charset = charset.or(ddl.server_collation.and_then(Charset::from_collation));
                    database.collation = collation.or(ddl.server_collation.map(Collation::from_id));
                    database.is_created = true;
                    database.changed_at.get_or_insert(now);
                    self.empty(&name);
                }
            }
            Statement::AlterDatabase { name, charset: Some(charset), collation } => {
                let (now, database) = (self.now, self.database(&name));
                (database.changed_at, database.charset) = (database.changed_at.or(Some(now)), Some(charset));
                database.collation = collation;
            }
            Statement::DropDatabase(name) => {
                self.database(&name).is_created = false;
                self.empty(&name);
            }
            Statement::CreateTable { table, temporary: true, if_exists, body } => {
                let key = (ddl.thread_id, self.key(&table));
                if if_exists != IfExists::Keep || !self.temporary.contains_key(&key) {
                    let holder = self.make(&table, body, ddl);
                    self.temporary.insert(key, holder);
                }
            }
            Statement::CreateTable { table, if_exists, body, .. } => {
                self.create(&table, if_exists, body, ddl)
            }
            Statement::AlterTable { table, alteration } => self.alter(&table, alteration, ddl),
            Statement::RenameTables(pairs) => {
                for (from, to) in pairs {
                    match self.temporary.remove(&(ddl.thread_id, self.key(&from))) {
                        Some(holder) => _ = self.temporary.insert((ddl.thread_id, self.key(&to)), holder),
                        None => self.rename(&from, &to),
                    }
                }
            }
            Statement::DropTables { tables, temporary: true } => {
                tables.iter().for_each(|table| _ = self.temporary.remove(&(ddl.thread_id, self.key(table))));
            }
            Statement::DropTables { tables, .. } => tables.iter().for_each(|table| self.drop(table)),
            Statement::Truncate(table) if self.temporary_holder(&table, ddl).is_none() => {
                let holder = self.existing(&table);
                self.step(holder, Step::RowsReplaced);
            }
            Statement::CreateTrigger { trigger, table, shadow } => {
                if let Some(shadow) = shadow {
                    self.note_copy(&table, &shadow);
                }
                self.triggers.insert(trigger, Some(table));
            }
            Statement::DropTrigger(trigger) => _ = self.triggers.insert(trigger, None),
            Statement::Use(_) | Statement::Truncate(_) | Statement::AlterDatabase { .. } => {}
        }
    }

    fn temporary_holder(&self, name: &TableName, ddl: &Ddl) -> Option<Holder> {
        self.temporary.get(&(ddl.thread_id, self.key(name))).copied().filter(|_| ddl.is_thread_specific)
    }

    fn empty(&mut self, name: &str) {
        let (now, database) = (self.now, self.database(name));
        database.emptied_at.get_or_insert(now);
        std::mem::take(&mut database.names).iter().for_each(|name| self.drop(name));
    }

    fn drop(&mut self, name: &TableName) {
        if let Some(holder) = self.holder(name) {
            self.step(holder, Step::RowsReplaced);
            self.set(name, None);
        }
    }

    fn creation(&mut self, name: &TableName, mut definition: Definition) -> Creation {
        self.references.extend(definition.references.iter().map(|it| (name.clone(), it.clone())));
        let database = self.database(&name.schema);
        (definition.charset, definition.collation) =
            (definition.charset.or(database.charset), definition.collation.or(database.collation));
        let inherits_from = database.changed_at.is_none().then(|| self.key(name).schema);
        Creation { definition, inherits_from }
    }

    fn make(&mut self, name: &TableName, body: TableBody, ddl: &Ddl) -> Holder {
        let (shape, model) = match body {
            TableBody::Listed(definition) => {
                let creation = self.creation(name, definition);
                (self.add_shape(Origin::Created(creation)), None)
            }
            TableBody::Like(model) => match self.temporary_holder(&model, ddl) {
                None if ddl.is_thread_specific => (self.add_shape(Origin::NotFollowed), None),
                temporary => {
                    let model = temporary.unwrap_or_else(|| self.existing(&model));
                    (model.shape, Some(model.table))
                }
            },
            TableBody::NotUnderstood => (self.add_shape(Origin::NotFollowed), None),
        };
        let holder = self.add_table(name, shape);
        (self.tables[holder.table].is_created, self.tables[holder.table].model) = (true, model);
        holder
    }

    /// Whether nothing has shown yet that a table has this name.
    fn is_untouched(&mut self, name: &TableName) -> bool {
        let &mut [Span { holder: Some(holder), .. }] = &mut self.spans(name)[..] else { return false };
        let shape = &self.shapes[holder.shape];
        shape.maps.is_empty() && shape.if_missing.is_none() && self.tables[holder.table].steps.is_empty()
    }

    /// Notes that a statement has found the name free.
    fn vacate(&mut self, name: &TableName) {
        if self.is_untouched(name) {
            self.spans(name)[0].holder = None;
        }
        self.contradictions += usize::from(self.holder(name).is_some());
    }

    fn create(&mut self, name: &TableName, if_exists: IfExists, body: TableBody, ddl: &Ddl) {
        match (if_exists, self.holder(name)) {
            // MySQL logs this also when it did nothing.
            (IfExists::Keep, Some(holder)) if !ddl.has_xid => {
                if let (true, TableBody::Listed(definition)) = (self.is_untouched(name), body) {
                    self.shapes[holder.shape].if_missing = Some((self.now, self.creation(name, definition)));
                }
                return;
            }
            (IfExists::Replace, _) => self.drop(name),
            _ => self.vacate(name),
        }
        let holder = self.make(name, body, ddl);
        self.set(name, Some(holder));
    }

    fn alter(&mut self, name: &TableName, alteration: Option<Box<Alteration>>, ddl: &Ddl) {
        let temporary = self.temporary_holder(name, ddl);
        // It may be about a temporary table that is older than the log.
        let mut alteration = alteration.filter(|_| temporary.is_some() || !ddl.is_thread_specific);
        let mut holder = temporary.unwrap_or_else(|| self.existing(name));
        let new_name = alteration.as_mut().and_then(|it| it.new_name.take());
        if alteration.as_ref().is_none_or(|it| it.replaces_rows) {
            self.step(holder, Step::RowsReplaced);
        }
        if let Some(partner) = alteration.as_ref().and_then(|it| self.holder(it.partner.as_ref()?)) {
            self.step(partner, Step::RowsReplaced);
        }
        let old_shape = holder.shape;
        match alteration {
            None => holder.shape = self.add_shape(Origin::NotFollowed),
            Some(alteration) if alteration.changes_definition() => {
                let inline = alteration.clauses().filter_map(|clause| clause.reference.as_ref());
                self.references
                    .extend(alteration.references.iter().chain(inline).map(|it| (name.clone(), it.clone())));
                holder.shape = self.add_shape(Origin::Altered(holder.shape, alteration));
                self.step(holder, Step::Altered(holder.shape));
            }
            Some(_) => {}
        }
        if temporary.is_some() {
            self.temporary.remove(&(ddl.thread_id, self.key(name)));
            self.temporary.insert((ddl.thread_id, self.key(new_name.as_ref().unwrap_or(name))), holder);
            return;
        }
        if holder.shape != old_shape {
            self.set(name, Some(holder));
        }
        if let Some(new_name) = new_name.filter(|new_name| self.key(new_name) != self.key(name)) {
            self.rename(name, &new_name);
        }
    }

    fn rename(&mut self, from: &TableName, to: &TableName) {
        let holder = self.existing(from);
        self.set(from, None);
        self.vacate(to);
        self.set(to, Some(holder));
        self.step(holder, Step::Renamed(self.key(to)));
        let is_shadow = |suffix| {
            from.name.strip_suffix(suffix).is_some_and(|rest| {
                rest.strip_suffix(&to.name)
                    .is_some_and(|lead| !lead.is_empty() && lead.bytes().all(|byte| byte == b'_'))
            })
        };
        if let Some(model) =
            self.tables[holder.table].model.filter(|_| is_shadow("_gho") || is_shadow("_new"))
        {
            self.step(Holder { table: model, ..holder }, Step::Succeeded(holder.table));
        }
    }

    /// pt-online-schema-change makes its shadow from the text of SHOW CREATE TABLE. Only its triggers tell.
    fn note_copy(&mut self, original: &TableName, shadow: &TableName) {
        let (original, shadow) = (self.existing(original), self.existing(shadow));
        let table = &mut self.tables[shadow.table];
        if table.is_created && table.model.is_none() {
            table.model = Some(original.table);
            table.copied_shapes = Some((original.shape, self.shapes[shadow.shape].root));
        }
    }
}

impl Creation {
    /// With `default`, the character set that its database had before the log.
    pub fn definition(&self, default: impl FnOnce(&str) -> Option<Charset>) -> Arc<Definition> {
        let mut definition = self.definition.clone();
        definition.charset = definition.charset.or_else(|| default(self.inherits_from.as_ref()?));
        definition.columns = definition.columns.iter().map(|it| definition.adopt((**it).clone())).collect();
        Arc::new(definition)
    }
}
