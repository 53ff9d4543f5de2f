//! Quotes, formulas and terminal escapes in names and values stay text.

use binlogscope_export::{ExportFormat, mysqlbinlog_command};
use binlogscope_log::{Filter, MemoryHost};

use crate::{Opened, fixture, of_table, of_transaction};

const MARKUP_COLUMN: &str = "\"><script>alert(2)</script>";

fn records(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.deserialize().collect::<Result<_, _>>().unwrap()
}

fn markup_named(file: &str) -> Opened {
    Opened::with(MemoryHost::default().with_file(file, fixture("mysql84-markup.binlog").unwrap()), None)
}

#[test]
fn no_text_format_holds_a_terminal_escape() {
    use ExportFormat as F;
    let opened = markup_named("\x1b[2J\u{9b}\nDROP DATABASE shop;");
    for format in
        [F::RowsJson, F::RowsCsv, F::RowsText, F::TransactionsJson, F::TransactionsCsv, F::ReplaySql]
    {
        let text = opened.text(format, Filter::default()).unwrap();
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{format:?}");
        assert!(format == F::TransactionsCsv || !text.contains("\nDROP DATABASE"), "{format:?}");
    }
}

#[test]
fn json_keeps_every_character() {
    let values: Vec<_> =
        markup_named("log").rows().iter().map(|row| row["after"][MARKUP_COLUMN].clone()).collect();
    assert_eq!(values[..4], ["<svg onload=alert(3)>", "=1+1", "'\"\\", "\x1b[31m"]);
}

#[test]
fn csv_has_no_formulas() {
    let opened = markup_named("=cmd|' /C calc'!A0");
    let rows = records(&opened.text(ExportFormat::RowsCsv, Filter::default()).unwrap());
    let last_fields: Vec<_> = rows.iter().map(|record| record.last().unwrap()).collect();
    assert_eq!(last_fields[..5], [MARKUP_COLUMN, "<svg onload=alert(3)>", "'=1+1", "'\"\\", "\\u{1b}[31m"]);
    let transactions = records(&opened.text(ExportFormat::TransactionsCsv, Filter::default()).unwrap());
    assert_eq!(transactions[1][1], "'=cmd|' /C calc'!A0");
}

#[test]
fn csv_keeps_negative_numbers_and_tells_null_from_absent() {
    let opened = Opened::fixture("mysql80-values-minimal-image");
    let rows = records(&opened.text(ExportFormat::RowsCsv, of_table("t0")).unwrap());
    let lines = opened.json(ExportFormat::RowsJson, of_table("t0"));
    let images =
        lines.iter().flat_map(|line| [&line["before"], &line["after"]]).filter(|image| !image.is_null());
    let mut negative_numbers = 0;
    for (record, image) in rows[1..].iter().zip(images) {
        for (field, column) in record.iter().zip(&rows[0]).skip(9) {
            match image.get(column).map(|cell| cell.as_str()) {
                None => assert_eq!(field, ""),
                Some(None) => assert_eq!(field, "\\N"),
                Some(Some(text)) if text.parse::<f64>().is_ok_and(|number| number < 0.0) => {
                    assert_eq!(field, text);
                    negative_numbers += 1;
                }
                Some(Some(_)) => {}
            }
        }
    }
    assert!(negative_numbers > 0);
}

#[test]
fn a_files_name_is_one_word_of_the_suggested_command() {
    let command = |file| mysqlbinlog_command(&markup_named(file).log, &of_transaction(0));
    let start = "mysqlbinlog --start-position=158 --stop-position=360";
    assert_eq!(command("it's $(id) `x`;").unwrap(), format!(r"{start} 'it'\''s $(id) `x`;'"));
    assert_eq!(command("--result-file").unwrap(), format!("{start} ./--result-file"));
    assert_eq!(command("\x1b[2J").unwrap_err().code, "noCommand");
}
