//! Reads the key files: those that are given as such, and those that lie among the logs.

use binlogscope_encryption::{Keyring, MAX_KEY_FILE_BYTES, is_key_file};
use binlogscope_text::{Action, Error, Result};

use super::listing::Listed;
use crate::file::sequence_number;
use crate::host::{FileRole, Host};
use crate::source::{Stack, read_once};

pub(super) struct Keys {
    pub keyring: Keyring,
    /// Why a key file among the logs could not be read. That matters only if a log needs it.
    fault: Option<Error>,
}

impl Keys {
    /// Takes the key files out of `listed`.
    pub async fn read(host: &impl Host, listed: &mut Vec<Listed>) -> Result<Self> {
        let given = |role| host.files().iter().enumerate().filter(move |(_, file)| file.role == role);
        let whole = async |stack: &Stack| read_once(host, stack, 0, MAX_KEY_FILE_BYTES + 1).await;
        let mut passphrase = None;
        if let Some((place, _)) = given(FileRole::Passphrase).next_back() {
            passphrase = Some(whole(&Stack::new(place)).await?);
        }
        let mut keys = Self { keyring: Keyring::default(), fault: None };
        for (place, file) in given(FileRole::Keyring) {
            keys.keyring
                .add(&whole(&Stack::new(place)).await?, passphrase.as_deref())
                .map_err(|error| error.in_file(&file.name))?;
        }
        let candidates: Vec<_> =
            listed.extract_if(.., |file| file.head.as_deref().is_ok_and(is_key_file)).collect();
        let mut found = Vec::new();
        for file in candidates {
            let added = keys.keyring.add(&whole(&file.stack).await?, passphrase.as_deref());
            // A log that OpenSSL has encrypted starts as a locked key file does.
            if added.is_err() && sequence_number(&file.name).is_some() {
                listed.push(file);
                continue;
            }
            keys.fault = keys.fault.or(added.err().map(|error| error.in_file(&file.name)));
            found.push(file);
        }
        match found.first().filter(|_| listed.is_empty()) {
            Some(file) => Err(Error::new(
                "notABinlog",
                "this is a key file, not a log",
                "Open it together with its logs.",
            )
            .in_file(&file.name)),
            None => Ok(keys),
        }
    }

    /// A log that has no key is explained by a key file that could not be read.
    pub fn explain(&self, error: Error) -> Error {
        self.fault.clone().filter(|_| error.action == Some(Action::AddKeyring)).unwrap_or(error)
    }
}
