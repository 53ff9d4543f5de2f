//! The flags that choose rows.

use std::path::{Path, PathBuf};

use binlogscope_rows::RowSearch;
use binlogscope_text::{Error, Result};

use crate::text_file::read_text;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// Only rows that meet this SQL condition; before.price and after.price name an image
    #[arg(long = "where", value_name = "EXPRESSION", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Only rows that have this value, before or after the change
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, group = "sought")]
    find: Option<String>,
    /// Only rows with this primary key; commas separate the values of its columns; may be repeated
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, group = "sought")]
    key: Vec<String>,
    /// Only rows with one of this file's keys, a line each, with commas or tabs between values, and no heading
    #[arg(long, value_name = "FILE", conflicts_with = "contains")]
    key_file: Option<PathBuf>,
    /// Find the value only in this column: a name, or a position such as @2
    #[arg(long, value_name = "NAME", requires = "find")]
    column: Option<String>,
    /// Find the value inside longer ones too
    #[arg(long, requires = "sought")]
    contains: bool,
}

/// The fields of a request that choose rows.
pub struct Query {
    pub search: Option<RowSearch>,
    pub keys: Option<Vec<Vec<String>>>,
    pub condition: Option<String>,
}

fn read_keys(path: &Path) -> Result<Vec<Vec<String>>> {
    let text = read_text(path)?;
    let has_tabs = text.lines().any(|line| line.trim().contains('\t'));
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .delimiter(if has_tabs { b'\t' } else { b',' })
        .quoting(!has_tabs);
    let keys = reader
        .from_reader(text.as_bytes())
        .into_records()
        .map(|it| Ok(it?.iter().map(String::from).collect()));
    let mut keys: Vec<Vec<String>> = keys.collect::<csv::Result<_>>().map_err(Error::unreadable)?;
    keys.retain(|key| key.iter().any(|value| !value.trim().is_empty()));
    Ok(keys)
}

impl SearchArgs {
    pub fn into_query(self) -> Result<Query> {
        let Self { condition, find, mut key, key_file, column, contains } = self;
        let is_list = key.len() > 1 || key_file.is_some();
        if is_list && contains {
            return Err(Error::bad_request("--contains takes one key", "Give --key once."));
        }
        let mut keys = None;
        if is_list {
            let read =
                |path: PathBuf| read_keys(&path).map_err(|error| error.in_file(&path.to_string_lossy()));
            let listed = keys.insert(key_file.map(read).transpose()?.unwrap_or_default());
            listed.extend(key.drain(..).map(|key| key.split(',').map(String::from).collect()));
        }
        let is_key = Some(!key.is_empty());
        let search = find.or(key.pop()).map(|value| RowSearch {
            value,
            column,
            key: is_key,
            contains: Some(contains),
        });
        Ok(Query { search, keys, condition })
    }
}

#[test]
fn keys_are_read_as_editors_and_clients_save_them() {
    let parse_keys = |bytes: &[u8]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read_keys(file.path())
    };
    let utf16: Vec<u8> = "\u{FEFF}1,é\r\n2,b".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = ["1,é\n2,b", "\u{FEFF}1,é\r\n\r\n2,b\r\n \r\n", "1\té\n2\tb\n", "\"1\",\"é\"\r2,b\r"];
    for bytes in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        assert_eq!(parse_keys(bytes).unwrap(), [["1", "é"], ["2", "b"]]);
    }
    assert!(parse_keys(b"1,\xE9").is_err());
}
