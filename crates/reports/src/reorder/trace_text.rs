//! A trace as JSON Lines.

use std::io::Write;

use binlogscope_encoding::TextFile;
use binlogscope_simulate::reorder::Operation;
use binlogscope_text::Result;
use serde::Deserialize;

const MAX_LINE_BYTES: usize = 1 << 20;
/// Results carry transactions as JSON numbers.
const MAX_TXN: u64 = (1 << 53) - 1;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verb {
    Change,
    Commit,
    Abort,
    Doom,
}

#[derive(Deserialize)]
struct Line {
    op: Verb,
    txn: f64,
    sub: Option<f64>,
    bytes: Option<f64>,
}

/// What is wrong with a line, counted from 1.
#[derive(Debug, PartialEq)]
pub(super) struct BadLine {
    pub number: u64,
    pub cause: String,
}

pub(super) fn write(operation: Operation, out: &mut Vec<u8>) -> std::io::Result<()> {
    match operation {
        Operation::Change { txn, sub, bytes } => {
            writeln!(out, r#"{{"op":"change","txn":{txn},"sub":{sub},"bytes":{bytes}}}"#)
        }
        Operation::Commit { txn } => writeln!(out, r#"{{"op":"commit","txn":{txn}}}"#),
        Operation::Abort { txn, sub } => writeln!(out, r#"{{"op":"abort","txn":{txn},"sub":{sub}}}"#),
        Operation::Doom { txn, sub } => writeln!(out, r#"{{"op":"doom","txn":{txn},"sub":{sub}}}"#),
        _ => Err(std::io::ErrorKind::Unsupported.into()),
    }
}

/// Data frames write a column with gaps, as `bytes` is, with a decimal point.
fn whole(field: &str, number: f64, most: u64) -> Result<u64, String> {
    let fits = number.fract() == 0.0 && (0.0..=most as f64).contains(&number);
    fits.then_some(number as u64).ok_or_else(|| format!("`{field}` must be a whole number from 0 to {most}"))
}

fn parse(line: &str) -> Result<Operation, String> {
    if !line.starts_with('{') {
        return Err("it is not a JSON object".into());
    }
    let Line { op, txn, sub, bytes } = serde_json::from_str(line).map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        error
            .to_string()
            .replace("f64", "a number")
            .replace(&place, &format!(" at column {}", error.column()))
    })?;
    let txn = whole("txn", txn, MAX_TXN)?;
    let sub = whole("sub", sub.unwrap_or(0.0), u32::MAX.into())? as u32;
    let bytes = bytes.map(|bytes| whole("bytes", bytes, u32::MAX.into())).transpose()?;
    match op {
        Verb::Change => {
            Ok(Operation::Change { txn, sub, bytes: bytes.ok_or("missing field `bytes`")? as u32 })
        }
        Verb::Commit if sub != 0 => Err("only a whole transaction commits, so `sub` must be 0".into()),
        Verb::Commit => Ok(Operation::Commit { txn }),
        Verb::Abort => Ok(Operation::Abort { txn, sub }),
        Verb::Doom => Ok(Operation::Doom { txn, sub }),
    }
}

/// Reads a trace from chunks that may end anywhere.
pub(super) struct TraceParser {
    file: TextFile,
    /// Text after the last line end.
    text: String,
    lines: u64,
}

impl TraceParser {
    pub fn new() -> Self {
        Self { file: TextFile::default(), text: String::new(), lines: 0 }
    }

    /// Appends the operations of the lines that `chunk` completes. An empty chunk is the end of the file.
    pub fn push(&mut self, chunk: &[u8], trace: &mut Vec<Operation>) -> Result<(), BadLine> {
        let is_end = chunk.is_empty();
        self.file.push(chunk, &mut self.text);
        let complete = if is_end { self.text.len() } else { self.text.rfind('\n').map_or(0, |at| at + 1) };
        for line in self.text[..complete].lines() {
            self.lines += 1;
            // Files that were joined keep their byte order marks.
            let line = line.trim_start_matches('\u{FEFF}').trim();
            if !line.is_empty() {
                trace.push(parse(line).map_err(|cause| BadLine { number: self.lines, cause })?);
            }
        }
        self.text.drain(..complete);
        if self.text.len() > MAX_LINE_BYTES {
            return Err(BadLine { number: self.lines + 1, cause: "it is longer than 1 MiB".into() });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRACE: [Operation; 3] = [
        Operation::Change { txn: 7, sub: 2, bytes: 132 },
        Operation::Abort { txn: 7, sub: 2 },
        Operation::Commit { txn: 7 },
    ];

    fn read(file: &[u8], chunk_bytes: usize) -> Result<Vec<Operation>, BadLine> {
        let (mut parser, mut trace) = (TraceParser::new(), Vec::new());
        file.chunks(chunk_bytes).chain([&[][..]]).try_for_each(|chunk| parser.push(chunk, &mut trace))?;
        Ok(trace)
    }

    fn written() -> String {
        let mut file = Vec::new();
        TRACE.into_iter().for_each(|operation| write(operation, &mut file).unwrap());
        String::from_utf8(file).unwrap()
    }

    #[test]
    fn a_trace_reads_back_however_an_editor_saved_it() {
        let windows = format!("\u{FEFF}{}", written().replace('\n', " \r\n\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for file in [written().as_bytes(), written().trim_end().as_bytes(), windows.as_bytes(), &utf16] {
            for chunk_bytes in [1, 7, 1000] {
                assert_eq!(read(file, chunk_bytes), Ok(TRACE.to_vec()));
            }
        }
    }

    #[test]
    fn a_data_frame_may_write_decimal_points_and_nulls() {
        let file = br#"{"op":"change","txn":7,"sub":2.0,"bytes":132.0}
            {"op":"commit","txn":7,"sub":null,"bytes":null}"#;
        assert_eq!(read(file, 1000), Ok(vec![TRACE[0], TRACE[2]]));
    }

    #[test]
    fn a_fault_names_its_line() {
        for (line, cause) in [
            (r#"{"op":"change","txn":7}"#, "missing field `bytes`"),
            (r#"{"op":"change","txn":7,"bytes":-1}"#, "`bytes` must be a whole number"),
            (r#"{"op":"change","txn":"7"}"#, "string \"7\", expected a number"),
            ("[", "not a JSON object"),
            (r#"{"op":"begin","txn":7}"#, "unknown variant `begin`"),
            (r#"{"op":"commit","txn":7,"sub":1}"#, "`sub` must be 0"),
            (r#"{"op":"commit","#, "at column 15"),
            (&"x".repeat(2 << 20), "longer than 1 MiB"),
        ] {
            let fault = read(format!("{}\n{line}", written()).as_bytes(), 1 << 16).unwrap_err();
            assert!(fault.number == 5 && fault.cause.contains(cause), "{fault:?}");
        }
    }
}
