//! Groups of rows with their counts, as lines of JSON, CSV or plain text.

use std::io::Write;

use binlogscope_log::{Host, Log};
use binlogscope_records::csv_cell::{BYTE_ORDER_MARK, NULL, write_inert, write_record, writer};
use binlogscope_records::write_name;
use binlogscope_rows::{CountRequest, count_groups};
use binlogscope_text::{Error, Result, write_json};

use crate::request::ExportFormat;

const PIECE_BYTES: usize = 1 << 20;

/// A value that the log lacks is `None`, and NULL is `Some(None)`.
type Values<'a> = [Option<Option<&'a str>>];

/// As in a row image, a value that the log lacks has no field.
fn write_json_line(names: &[String], values: &Values, count: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(b"{\"values\":{");
    for (name, value) in names.iter().zip(values).filter_map(|(name, value)| Some((name, (*value)?))) {
        write_json(name, out);
        out.push(b':');
        write_json(&value, out);
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    _ = writeln!(out, "}},\"count\":{count}}}");
}

fn write_csv_line(values: &Values, count: u64, out: &mut Vec<u8>) -> Result<()> {
    let field = |value: &Option<Option<&str>>| {
        let mut field = String::from(if *value == Some(None) { NULL } else { "" });
        write_inert(value.flatten().unwrap_or_default(), &mut field);
        field
    };
    writer(out).write_record(values.iter().map(field).chain([count.to_string()])).map_err(Error::unwritable)
}

fn write_text_line(names: &[String], values: &Values, count: u64, out: &mut Vec<u8>) {
    _ = write!(out, "{count:>10}");
    for (name, value) in names.iter().zip(values) {
        out.extend_from_slice(b"  ");
        write_name(name, out);
        match value {
            None => out.extend_from_slice(b"=(not known)"),
            Some(None) => out.extend_from_slice(b"=NULL"),
            Some(Some(text)) => {
                out.push(b'=');
                write_json(text, out);
            }
        }
    }
    out.push(b'\n');
}

/// Gives warnings.
pub(crate) async fn write(
    log: &Log,
    host: &impl Host,
    request: &CountRequest,
    format: ExportFormat,
) -> Result<Vec<String>> {
    let (groups, mut out) = (count_groups(log, host, request, false).await?, Vec::new());
    if format == ExportFormat::RowsCsv {
        out.extend_from_slice(BYTE_ORDER_MARK);
        write_record(groups.names.iter().map(String::as_str).chain(["count"]), &mut writer(&mut out))?;
    }
    for (count, values) in groups.iter() {
        match format {
            ExportFormat::RowsCsv => write_csv_line(&values, count, &mut out)?,
            ExportFormat::RowsText => write_text_line(&groups.names, &values, count, &mut out),
            _ => write_json_line(&groups.names, &values, count, &mut out),
        }
        if out.len() >= PIECE_BYTES {
            host.write(&out).await?;
            out.clear();
        }
    }
    host.write(&out).await?;
    Ok(groups.notices)
}
