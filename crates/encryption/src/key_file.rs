//! The three formats of key files: of MySQL's plugin, of its component, and of MariaDB.

use binlogscope_encoding::TextFile;
use binlogscope_text::{Action, Error, Result};
use serde::Deserialize;

use crate::passphrase::SALTED;

/// A keyring also has an entry for each of InnoDB's master keys, of some 150 bytes.
pub const MAX_KEY_FILE_BYTES: usize = 16 << 20;

const PLUGIN_MAGIC: &[u8] = b"Keyring file version:";
const PLUGIN_MASK: &[u8] = b"*305=Ljt0*!@$Hnm(*-9-w;:";

/// MariaDB encrypts its logs with the key of this id.
pub(crate) const MARIADB_KEY_ID: &str = "1";

/// An id and its key.
pub(crate) type Entry = (String, Vec<u8>);

/// The message never quotes the file.
pub(crate) fn bad_key_file(cause: &str) -> Error {
    let remedy =
        "Give the file of keyring_file_data, of component_keyring_file, or of file_key_management_filename.";
    Error::new("badKeyring", format!("the key file cannot be read: {cause}"), remedy)
        .with_action(Some(Action::AddKeyring))
}

pub(crate) fn text_of(bytes: &[u8]) -> String {
    let (mut file, mut text) = (TextFile::default(), String::new());
    [bytes, &[]].into_iter().for_each(|bytes| file.push(bytes, &mut text));
    text
}

/// By a file's first bytes.
pub fn is_key_file(head: &[u8]) -> bool {
    let is_text = || {
        let text = text_of(head);
        (text.trim_start().starts_with('{') && text.contains("\"data_id\""))
            || key_lines(&text).next().is_some_and(|(_, line)| mariadb_line(line).is_some())
    };
    head.starts_with(PLUGIN_MAGIC) || head.starts_with(SALTED) || is_text()
}

pub(crate) fn entries(bytes: &[u8]) -> Result<Vec<Entry>> {
    if let Some(rest) = bytes.strip_prefix(PLUGIN_MAGIC) {
        // The numbers are in the word size and byte order of the server that wrote them.
        let read = |(word, is_big_endian)| plugin_entries(rest.get(b"2.0".len()..)?, word, is_big_endian);
        let found = [(8, false), (4, false), (8, true), (4, true)].into_iter().find_map(read);
        return found.ok_or_else(|| bad_key_file("it is cut short or damaged"));
    }
    match text_of(bytes).trim_start() {
        "" => Err(bad_key_file("it is empty")),
        json if json.starts_with('{') => component_entries(json),
        _ => mariadb_entries(&text_of(bytes)),
    }
}

fn plugin_entries(mut rest: &[u8], word: usize, is_big_endian: bool) -> Option<Vec<Entry>> {
    let number = |bytes: &[u8]| {
        let add = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        usize::try_from(if is_big_endian { bytes.iter().fold(0, add) } else { bytes.iter().rfold(0, add) })
            .ok()
    };
    let mut entries = Vec::new();
    while !rest.starts_with(b"EOF") {
        let mut entry = rest.split_off(..number(rest.get(..word)?)?)?;
        let lengths = entry.split_off(..5 * word)?;
        let mut field = |place: usize| entry.split_off(..number(&lengths[place * word..][..word])?);
        let (id, _type, _user, masked) = (field(1)?, field(2)?, field(3)?, field(4)?);
        let key = masked.iter().zip(PLUGIN_MASK.iter().cycle()).map(|(byte, mask)| byte ^ mask);
        entries.push((String::from_utf8_lossy(id).into_owned(), key.collect()));
    }
    Some(entries)
}

fn component_entries(json: &str) -> Result<Vec<Entry>> {
    #[derive(Deserialize)]
    struct File {
        elements: Vec<Element>,
    }
    #[derive(Deserialize)]
    struct Element {
        data_id: String,
        data: String,
    }
    let File { elements } = serde_json::from_str(json).map_err(|error| match error.is_eof() {
        true => bad_key_file("it is cut short"),
        false if json.contains("\"path\"") => {
            bad_key_file("it is the component's configuration, whose path names the keyring")
        }
        false => bad_key_file("it is JSON, but no keyring"),
    })?;
    let entry = |it: Element| {
        Ok((it.data_id, hex::decode(it.data).map_err(|_| bad_key_file("a key is not in hex"))?))
    };
    elements.into_iter().map(entry).collect()
}

/// With their numbers from 1.
fn key_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..)
        .zip(text.lines())
        .flat_map(|(number, line)| line.split('\r').map(move |part| (number, part.trim())));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// `ID;HEX`, or Enterprise Server's `ID;VERSION;HEX`. Anything may follow the key.
fn mariadb_line(line: &str) -> Option<Entry> {
    let (id, rest) = line.split_once(';')?;
    let is_version = |text: &str| text.len() <= 10 && text.parse::<u32>().is_ok();
    let rest = rest.split_once(';').filter(|it| is_version(it.0)).map_or(rest, |it| it.1).trim_start();
    let key = hex::decode(rest.split(|digit: char| !digit.is_ascii_hexdigit()).next()?).ok()?;
    matches!(key.len(), 16 | 24 | 32).then_some((id.trim().parse::<u32>().ok()?.to_string(), key))
}

pub(crate) fn mariadb_entries(text: &str) -> Result<Vec<Entry>> {
    let fault = |number| {
        bad_key_file(&format!("it is no MySQL keyring, and its line {number} is not ID;HEX as MariaDB's are"))
    };
    key_lines(text).map(|(number, line)| mariadb_line(line).ok_or_else(|| fault(number))).collect()
}
