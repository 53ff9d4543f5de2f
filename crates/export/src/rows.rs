//! Exports row changes as lines.

use binlogscope_log::{Host, Log, Pipeline, Selection};
use binlogscope_records::{FileNames, RowsTask};
use binlogscope_rows::{RowChooser, query_notices, visit_tables};
use binlogscope_text::Result;

use crate::naming::{Distinct, name_statements};
use crate::request::{ExportFormat, ExportRequest};

/// Refuses a query or a column that fits no table, and says what the rows may lack.
pub(crate) fn warnings(log: &Log, request: &ExportRequest, selection: &Selection) -> Result<Vec<String>> {
    let (filter, mut warnings) = (&request.filter, Distinct::default());
    request.projection().check(log, selection, filter)?;
    visit_tables(log, selection, filter, |map, table, _| {
        if let Some(reason) = table.rejection {
            warnings.add(format!("No definition of {}.{} is used: {reason}.", map.schema, map.name));
        }
    });
    if let Some(names) = name_statements(log, filter)? {
        warnings.add(format!("Changes in statement format have no rows, and are left out: {names}."));
    }
    if let Some(query) = request.query() {
        warnings.texts.extend(query_notices(log, selection, filter, &query)?);
    }
    Ok(warnings.texts)
}

pub(crate) fn chooser(log: &Log, request: &ExportRequest, selection: &Selection) -> RowChooser<()> {
    let mut chooser = RowChooser::new(log, selection, &request.filter, request.query().as_ref());
    chooser.projection = request.projection();
    chooser
}

/// The task, and warnings.
pub(crate) fn prepare(
    log: &Log,
    request: &ExportRequest,
    selection: &Selection,
) -> Result<(RowsTask, Vec<String>)> {
    let warnings = warnings(log, request, selection)?;
    let (files, statements) = (FileNames::of(log), request.statements == Some(true));
    let chooser = chooser(log, request, selection);
    let task = match request.format {
        ExportFormat::RowsCsv => {
            let (projection, mut columns) = (request.projection(), Distinct::default());
            visit_tables(log, selection, &request.filter, |_, table, _| {
                let listed = projection
                    .unlisted(&table)
                    .into_iter()
                    .zip(table.columns)
                    .filter(|(unlisted, _)| !unlisted);
                listed.for_each(|(_, column)| columns.add(column.name));
            });
            RowsTask::csv(chooser, columns.texts, statements)?
        }
        ExportFormat::RowsText => RowsTask::text(chooser, files, statements),
        _ => RowsTask::json(chooser, files),
    };
    Ok((task, warnings))
}

pub(crate) async fn write(log: &Log, host: &impl Host, request: &ExportRequest) -> Result<Vec<String>> {
    let selection = log.select(&request.filter)?;
    let (task, warnings) = prepare(log, request, &selection)?;
    host.write(&task.headings()?).await?;
    Pipeline::new(log, host, &selection, task).write_all().await?;
    Ok(warnings)
}
