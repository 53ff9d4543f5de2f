//! The work of gh-ost and pt-online-schema-change, known by the names of their tables.

use binlogscope_log::{Log, Selection};
use binlogscope_schema::TableName;
use binlogscope_text::ranking::sort_falling;
use binlogscope_text::{counted, format_duration, format_share, format_zoned_second};
use rustc_hash::FxHashMap;

use super::finding::{Finding, FindingCode, Offenders, name_tables};

const PERCONA: &str = "pt-online-schema-change";

/// For a shadow table or gh-ost's changelog: the table that is being changed, and the tool.
pub(crate) fn migrated_table(table: &TableName) -> Option<(TableName, &'static str)> {
    let (name, suffix) = table.name.strip_prefix('_')?.rsplit_once('_')?;
    let (name, tool) = match suffix {
        "gho" | "ghc" => (name, "gh-ost"),
        // It puts more underscores in front until the name is free.
        "new" => (name.trim_start_matches('_'), PERCONA),
        _ => return None,
    };
    (!name.is_empty()).then(|| (TableName { schema: table.schema.clone(), name: name.into() }, tool))
}

/// Its phases, by their transactions.
#[derive(Default)]
struct Migration {
    created: Option<usize>,
    copy: Option<(usize, usize)>,
    swapped: Option<usize>,
    rows: u64,
    bytes: u64,
}

impl Migration {
    fn phases(&self, log: &Log) -> String {
        let time = |id: usize| log.index.time.get(id);
        let created =
            self.created.map(|id| format!("made its shadow table at {}", format_zoned_second(time(id))));
        let copied = self.copy.map(|(first, last)| {
            let span = format_duration(time(last).saturating_sub(time(first)) as f64);
            format!("wrote {} to it in {span}", counted(self.rows, "row"))
        });
        let swapped = match self.swapped {
            Some(id) => format!("swapped it in at {}", format_zoned_second(time(id))),
            None => "has not swapped it in here".into(),
        };
        let start = created.unwrap_or_else(|| "had a shadow table".into());
        format!(
            "{}, and {swapped}",
            [Some(start), copied].into_iter().flatten().collect::<Vec<_>>().join(", ")
        )
    }
}

pub(super) fn finding(log: &Log, selection: &Selection) -> Option<Finding> {
    let mut all = FxHashMap::<_, Migration>::default();
    let is_shadow = |table: &TableName| !table.name.ends_with("_ghc");
    let of_map: Vec<_> =
        log.maps.iter().map(TableName::of).map(|it| Some((migrated_table(&it)?, is_shadow(&it)))).collect();
    if of_map.iter().any(Option::is_some) {
        log.visit_table_changes(selection, |id, changes| {
            let Some((table, is_shadow)) = &of_map[changes.map as usize] else { return };
            let migration = all.entry(table.clone()).or_default();
            if *is_shadow {
                migration.copy = Some((migration.copy.map_or(id, |(first, _)| first), id));
                migration.rows += changes.rows();
            }
            // Its transactions are the migration's own, unless a trigger wrote to it along with the application.
            let is_alone = log.table_changes(id).all(|other| other.map == changes.map);
            migration.bytes += if is_alone { log.index.uncompressed_bytes.get(id) } else { changes.bytes };
        });
    }
    let may_be_shadows = |text: &str| text.contains("_gho") || text.contains("_new");
    for ddl in log.ddl.iter().filter(|ddl| selection.contains(ddl.transaction) && may_be_shadows(&ddl.text)) {
        let handovers = ddl.handovers();
        for (shadow, (table, tool)) in ddl.tables().iter().filter_map(|it| Some((it, migrated_table(it)?))) {
            let is_swap = handovers.iter().any(|(from, to)| from == shadow && *to == table);
            let migration = all.entry((table, tool)).or_default();
            if is_swap {
                migration.swapped = Some(ddl.transaction);
            } else if is_shadow(shadow) && migration.copy.is_none_or(|(first, _)| ddl.transaction < first) {
                migration.created.get_or_insert(ddl.transaction);
            }
        }
    }

    let mut all: Vec<_> =
        all.into_iter().filter(|(_, it)| it.copy.is_some() || it.swapped.is_some()).collect();
    sort_falling(&mut all, |(_, migration)| migration.bytes);
    let ((table, tool), largest) = all.first()?;
    let share = format_share(largest.bytes, log.index.uncompressed_bytes.sum(selection));
    let steps = [largest.created, largest.copy.map(|(first, _)| first), largest.swapped];
    let finding = Offenders::in_order(steps.into_iter().flatten()).finding(
        FindingCode::OnlineMigration,
        counted(all.len() as u64, "online migration"),
        format!("By its names, {tool} changed {table}. It {}. That is {share} of the log.", largest.phases(log)),
        "The copy logs every row of the table again. Throttle it if replicas lag, and have CDC readers pass over \
         the shadow table.",
    );
    Some(Finding { tables: name_tables(all.iter().map(|((table, _), _)| table.to_string())), ..finding })
}
