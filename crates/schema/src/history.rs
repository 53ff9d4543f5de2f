//! The tables of a whole log: their definitions, their names and their relations.

use binlogscope_decode::TableMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::{Catalog, Timeline, Version};
use crate::ddl::Ddl;
use crate::definition::{ReferenceAction, TableName};
use crate::dump::Dump;
use crate::fate::{Fate, fate};
use crate::later::{LaterDdl, later_ddl};
use crate::lineage::{Lineage, Step, span_at};
use crate::readings::{Doubt, Reading, readings};
use crate::statement::statement;
use crate::table::DescribedTable;

/// What a log says about its tables.
#[derive(Clone, Copy, Default)]
pub struct TableRecord<'a> {
    pub statements: &'a [Ddl],
    pub maps: &'a [TableMap],
    /// In log order: a transaction and a map that it has. One between any two statements is enough for a map.
    pub uses: &'a [(usize, usize)],
}

#[derive(Default)]
pub struct History {
    lineage: Lineage,
    /// In lower case.
    with_triggers: FxHashSet<TableName>,
    /// By the parent's name in lower case, in any database.
    children: FxHashMap<String, Vec<TableName>>,
    /// The names of the parents whose deletes cascade, with `false`, and whose changes of key do, with `true`.
    cascading: FxHashSet<(String, bool)>,
}

struct Account {
    lineage: Lineage,
    timeline: Timeline,
    contradictions: usize,
}

fn account(record: TableRecord, dumps: &[Dump], folds_case: bool) -> Account {
    let mut lineage = Lineage::new(folds_case);
    let names: Vec<TableName> = record.maps.iter().map(TableName::of).collect();
    dumps.iter().flat_map(|dump| dump.tables.keys()).chain(&names).for_each(|name| _ = lineage.spans(name));
    let mut uses = record.uses.iter().peekable();
    for ddl in record.statements {
        while let Some(&(_, map)) = uses.next_if(|(transaction, _)| *transaction < ddl.transaction) {
            lineage.saw_map(&names[map], map);
        }
        if let Some(statement) = statement(&mut ddl.parser()) {
            lineage.follow(statement, ddl);
        }
    }
    uses.for_each(|&(_, map)| lineage.saw_map(&names[map], map));

    let found = readings(&lineage, record.maps, dumps);
    let versions = lineage.names.iter().filter(|(name, _)| !name.schema.is_empty()).map(|(name, spans)| {
        let versions = spans.iter().map(|span| Version {
            from: span.from,
            readings: match span.holder {
                Some(holder) => found.all[holder.shape].clone(),
                None => vec![Reading::Undefined(Doubt::NeverDefined)],
            },
        });
        (name.clone(), versions.collect())
    });
    let timeline = Timeline { folds_case, versions: versions.collect() };
    Account { lineage, timeline, contradictions: found.contradictions }
}

impl History {
    pub fn of(record: TableRecord, dumps: &[Dump]) -> (Self, Catalog) {
        let mut accounts = vec![account(record, dumps, false)];
        // A server that ignores letter case writes its table maps in lower case, and statements as they were typed.
        let logged: FxHashSet<TableName> = record.maps.iter().map(TableName::of).collect();
        if accounts[0].lineage.has_capitals && logged.iter().all(|name| *name == name.to_lowercase()) {
            let is_misspelt = |dump: &Dump| {
                let lower = dump.tables.keys().map(TableName::to_lowercase);
                lower.filter(|name| logged.contains(name) && !dump.tables.contains_key(name)).count()
            };
            accounts[0].contradictions += dumps.iter().map(is_misspelt).sum::<usize>();
            let folded: Vec<Dump> = dumps.iter().map(Dump::to_lowercase).collect();
            if folded.iter().zip(dumps).all(|(folded, dump)| folded.tables.len() == dump.tables.len()) {
                accounts.push(account(record, &folded, true));
            }
        }
        let fewest = accounts.iter().map(|account| account.contradictions).min();
        accounts.retain(|account| Some(account.contradictions) == fewest);
        let (mut lineages, timelines): (Vec<_>, _) =
            accounts.into_iter().map(|it| (it.lineage, it.timeline)).unzip();
        let changes = record.statements.iter().map(|ddl| ddl.transaction).collect();
        (Self::with_relations(lineages.pop().unwrap_or_default(), dumps), Catalog { timelines, changes })
    }

    fn with_relations(lineage: Lineage, dumps: &[Dump]) -> Self {
        let triggers: FxHashMap<_, _> =
            dumps.iter().flat_map(|dump| &dump.triggers).chain(&lineage.triggers).collect();
        let with_triggers = triggers.into_values().flatten().map(TableName::to_lowercase).collect();
        let (mut children, mut cascading) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for (child, reference) in dumps.iter().flat_map(|dump| &dump.references).chain(&lineage.references) {
            if reference.cascades() {
                children.entry(reference.parent.name.to_lowercase()).or_default().push(child.clone());
            }
            for (action, of_update) in [(reference.on_delete, false), (reference.on_update, true)] {
                if action != ReferenceAction::Restrict {
                    cascading.insert((reference.parent.name.to_lowercase(), of_update));
                }
            }
        }
        Self { lineage, with_triggers, children, cascading }
    }

    fn table(&self, map: &TableMap, transaction: usize) -> Option<usize> {
        Some(span_at(self.lineage.names.get(&TableName::of(map))?, transaction + 1)?.table)
    }

    /// Every name that the table has in the log, in lower case.
    fn names_of(&self, map: &TableMap, transaction: usize) -> FxHashSet<TableName> {
        let table = self.table(map, transaction).map(|table| &self.lineage.tables[table]);
        let later = table.iter().flat_map(|table| &table.steps).filter_map(|(_, step)| match step {
            Step::Renamed(name) => Some(name),
            _ => None,
        });
        later.chain(table.and_then(|table| table.first_name.as_ref())).map(TableName::to_lowercase).collect()
    }

    /// Whether the table has a trigger after the last statement.
    pub fn has_triggers(&self, map: &TableMap, transaction: usize) -> bool {
        let in_any = |name: &TableName| TableName { schema: String::new(), ..name.clone() };
        let names = self.names_of(map, transaction);
        names
            .iter()
            .any(|name| self.with_triggers.contains(name) || self.with_triggers.contains(&in_any(name)))
    }

    /// The tables whose rows a foreign key may delete or change along with those of this one.
    pub fn children(&self, map: &TableMap, transaction: usize) -> Vec<TableName> {
        let names = self.names_of(map, transaction);
        let mut children: Vec<_> =
            names.iter().filter_map(|name| self.children.get(&name.name)).flatten().cloned().collect();
        children.sort_unstable();
        children.dedup();
        children
    }

    /// Whether a foreign key acts on a delete of this table's rows, and whether on a change of their key.
    pub fn cascades(&self, map: &TableMap, transaction: usize) -> [bool; 2] {
        let names = self.names_of(map, transaction);
        [false, true]
            .map(|of_update| names.iter().any(|it| self.cascading.contains(&(it.name.clone(), of_update))))
    }

    /// The tables that cascades can reach through this one.
    pub fn descendants(&self, table: &TableName) -> Vec<TableName> {
        let (mut found, mut next) = (vec![table], 0);
        while let Some(parent) = found.get(next) {
            for child in self.children.get(&parent.name.to_lowercase()).into_iter().flatten() {
                found.extend((!found.contains(&child)).then_some(child));
            }
            next += 1;
        }
        found.into_iter().skip(1).cloned().collect()
    }

    /// If no table has this name at the end of the log: the name then of the last that had it.
    pub fn new_name(&self, name: &TableName) -> Option<&TableName> {
        let spans = self.lineage.names.get(name).filter(|spans| span_at(spans, usize::MAX).is_none())?;
        let table = spans.iter().rev().find_map(|span| span.holder)?.table;
        self.lineage.tables[table].steps.iter().rev().find_map(|(_, step)| match step {
            Step::Renamed(name) => Some(name),
            _ => None,
        })
    }

    /// The first DDL after a transaction that matters to SQL which addresses the table as it was then.
    pub fn later_ddl(
        &self,
        map: &TableMap,
        described: &DescribedTable,
        transaction: usize,
    ) -> Option<LaterDdl> {
        later_ddl(&self.lineage, self.table(map, transaction)?, map, described, transaction)
    }

    /// What has become of a map's table, as it was at a transaction, by the end of the log.
    pub fn fate(&self, map: &TableMap, described: &DescribedTable, transaction: usize) -> Option<Fate> {
        Some(fate(&self.lineage, self.table(map, transaction)?, map, described, transaction))
    }

    /// The names that the log or a dump knows.
    pub fn names(&self) -> impl Iterator<Item = &TableName> {
        self.lineage.names.keys().filter(|name| !name.schema.is_empty())
    }
}
