//! A plan in sentences.

use binlogscope_text::{counted, format_count};

use super::plan::{RepairGroup, RepairTable};

/// The script lists all rows of such groups, and the page has all groups.
const MOST_GROUPS: usize = 10;
const MOST_ROWS: usize = 3;

pub(super) fn outcomes(tables: &[RepairTable], groups: &[RepairGroup]) -> Vec<String> {
    let mut sentences = Vec::new();
    for (place, table) in tables.iter().enumerate() {
        let (name, cells) = (format!("{}.{}", table.schema, table.name), table.cells);
        let [kept, merged, lost] = [cells.kept, cells.merged, cells.lost].map(format_count);
        sentences.push(format!(
            "{name}: the mistake changed {}. {} restored, {kept} kept, {merged} merged, {lost} beyond repair.",
            counted(table.rows, "row"),
            counted(cells.restored, "cell"),
        ));
        let conflicts: Vec<_> =
            groups.iter().filter(|group| group.table == place && group.conflict).collect();
        for group in conflicts.iter().take(MOST_GROUPS) {
            let rows: Vec<&str> = group.rows.iter().take(MOST_ROWS).map(|row| row.name.as_str()).collect();
            let lead = if rows.len() as u64 == group.row_count { "" } else { "such as " };
            let examples =
                if rows.is_empty() { String::new() } else { format!(" ({lead}{})", rows.join(" ")) };
            sentences.push(format!(
                "  {}: {}{examples}.",
                counted(group.row_count, "row"),
                group.description
            ));
        }
        let others: u64 = conflicts.iter().skip(MOST_GROUPS).map(|group| group.row_count).sum();
        sentences.extend((others > 0).then(|| format!("  {}: other conflicts.", counted(others, "row"))));
    }
    sentences
}
