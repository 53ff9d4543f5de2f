use binlogscope_text::{Action, Error, Result, excerpt};

use crate::key_file::{Entry, MAX_KEY_FILE_BYTES, bad_key_file, entries, mariadb_entries, text_of};
use crate::passphrase::{SALTED, is_whole, unlocked};

/// The server takes 256 bytes.
const MAX_PASSPHRASE_BYTES: usize = 4096;

/// The keys of any number of key files.
#[derive(Default)]
pub struct Keyring {
    entries: Vec<Entry>,
    has_files: bool,
}

fn locked_entries(file: &[u8], passphrase: Option<&[u8]>) -> Result<Vec<Entry>> {
    let asking = |code, message| {
        let remedy = "Give the passphrase of file_key_management_filekey.";
        Error::new(code, message, remedy).with_action(Some(Action::AddPassphrase))
    };
    if !is_whole(file) {
        return Err(bad_key_file("it is cut short"));
    }
    let given =
        passphrase.ok_or_else(|| asking("needsPassphrase", "the key file is locked with a passphrase"))?;
    let given = &given[..given.len().min(MAX_PASSPHRASE_BYTES)];
    // The server drops only line ends. An editor may also have added a byte order mark, or blanks.
    let (mut own, text) = (given, text_of(given));
    while let [rest @ .., b'\r' | b'\n'] = own {
        own = rest;
    }
    let mut spellings = vec![own, text.trim_end_matches(['\r', '\n']).as_bytes(), text.trim_end().as_bytes()];
    spellings.dedup();
    let texts = spellings.iter().flat_map(|it| unlocked(file, it));
    let found =
        texts.filter_map(|text| mariadb_entries(&text_of(&text)).ok()).find(|entries| !entries.is_empty());
    found.ok_or_else(|| {
        asking("wrongPassphrase", "the passphrase does not unlock the key file, or the file is damaged")
    })
}

impl Keyring {
    /// Adds the keys of a file in any of the servers' formats.
    pub fn add(&mut self, file: &[u8], passphrase: Option<&[u8]>) -> Result<()> {
        if file.len() > MAX_KEY_FILE_BYTES {
            return Err(Error::new(
                "limitExceeded",
                "the key file is over 16 MiB",
                "Check that it is the right one.",
            ));
        }
        self.entries.extend(if file.starts_with(SALTED) {
            locked_entries(file, passphrase)?
        } else {
            entries(file)?
        });
        self.has_files = true;
        Ok(())
    }

    /// What `open` makes of the first key with this id that it takes. `log` says what kind of log needs the key.
    pub(crate) fn try_keys<T>(&self, id: &str, log: &str, open: impl FnMut(&[u8]) -> Option<T>) -> Result<T> {
        let mut keys =
            self.entries.iter().rev().filter(|entry| entry.0 == id).map(|entry| &entry.1[..]).peekable();
        let (has_key, id) = (keys.peek().is_some(), excerpt(id));
        keys.find_map(open).ok_or_else(|| {
            let same_time = "Give the key file of this log's server, copied at the same time: a rotation deletes old keys.";
            let error = match (self.has_files, has_key) {
                (false, _) => {
                    Error::new("encrypted", format!("this is an encrypted {log} log, whose key is {id}"), "Give the server's key file.")
                }
                (true, false) => Error::new("missingKey", format!("the key file lacks this {log} log's key {id}"), same_time),
                (true, true) => Error::new("wrongKey", format!("the key {id} of the key file is not this log's"), same_time),
            };
            error.with_action(Some(Action::AddKeyring))
        })
    }
}
