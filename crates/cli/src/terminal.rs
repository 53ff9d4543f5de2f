//! Text for a terminal.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::Write as _;

use binlogscope_log::{Log, Problem};
use binlogscope_text::{Action, Error, is_control_or_bidi};
use comfy_table::{CellAlignment, presets};

/// Spells out control and bidi characters.
pub fn inert(text: &str) -> String {
    spell_out(text, is_control_or_bidi)
}

/// As [`inert`], for text that has its own lines.
pub fn inert_lines(text: &str) -> String {
    spell_out(&text.replace("\r\n", "\n"), |character| {
        is_control_or_bidi(character) && !matches!(character, '\n' | '\t')
    })
}

fn spell_out(text: &str, is_spelled: fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_spelled(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Lines up `rows` under `headings`, and makes every cell [`inert`]. A heading that starts with `>` aligns its
/// column to the right.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING);
    if headings.iter().any(|heading| !heading.is_empty()) {
        table.set_header(headings.iter().map(|heading| heading.trim_start_matches('>')));
    }
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| inert(cell)).collect::<Vec<_>>()));
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 2));
        if heading.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

/// Writes an error and its next step to standard error.
pub fn complain(label: &str, error: &Error) {
    let flag = match error.action {
        Some(Action::AddSchema) => " The flag is --schema.",
        Some(Action::SaySchemaTime) => " The flag is --schema-time before, or after.",
        Some(Action::ChooseRowChanges) => " The flag is --operation insert,update,delete.",
        Some(Action::AddKeyring) => " The flag is --keyring.",
        Some(Action::AddPassphrase) => " The flag is --keyring-passphrase-file.",
        None => "",
    };
    tell(format!(
        "{label}: {}
  {}{flag}",
        inert(&error.to_string()),
        inert(&error.remedy)
    ));
}

pub fn warn(sentence: &str) {
    say(&format!("warning: {sentence}"));
}

/// Writes a line to standard error.
pub fn say(sentence: &str) {
    tell(inert(sentence));
}

/// Says each thing once, however often a growing log is looked at.
fn tell(text: String) {
    thread_local!(static TOLD: RefCell<HashSet<String>> = RefCell::default());
    if TOLD.with_borrow_mut(|told| told.insert(text.clone())) {
        // There is nowhere left to tell of a failure to write here.
        let _ = writeln!(std::io::stderr(), "{text}");
    }
}

pub fn complain_of(label: &str, problem: &Problem) {
    let mut problem = problem.clone();
    if let (Some(start), Some(end)) = (problem.start_offset, problem.end_offset) {
        let _ = write!(problem.message, "; offsets {start} to {end} are left out");
    }
    complain(label, &problem.into());
}

/// Where a transaction starts, as `--at` takes it.
pub fn position(log: &Log, id: usize) -> String {
    let start = log.record(id).start;
    match log.files.as_slice() {
        [_] => start.offset.to_string(),
        files => format!("{}:{}", files[start.file].name, start.offset),
    }
}
