//! The files in a tar or a zip. They are read where they lie, and never written anywhere.

mod entry;
mod tar;
mod zip;

use binlogscope_decode::MAGIC;
use binlogscope_text::Result;

use crate::host::Host;
use crate::source::Stack;

pub(crate) use entry::Entry;

pub(crate) enum Archive {
    Tar(tar::Tar),
    /// With its entries, once its directory has been read.
    Zip(Option<std::vec::IntoIter<Entry>>),
}

impl Archive {
    pub fn of(head: &[u8]) -> Option<Self> {
        let is_tar = !head.starts_with(&MAGIC) && tar::is_header(head);
        is_tar
            .then(|| Self::Tar(Default::default()))
            .or_else(|| head.starts_with(zip::MAGIC).then_some(Self::Zip(None)))
    }

    /// `bytes` is the archive's length, if that is known. After an error there is no next.
    pub async fn next(
        &mut self,
        host: &impl Host,
        stack: &Stack,
        bytes: Option<u64>,
    ) -> Result<Option<Entry>> {
        let entries = match self {
            Self::Tar(tar) => return tar.next(host, stack).await,
            Self::Zip(Some(entries)) => entries,
            Self::Zip(unread) => unread.insert(zip::directory(host, stack, bytes).await?.into_iter()),
        };
        match entries.next() {
            Some(entry) => zip::placed(host, stack, entry).await.map(Some),
            None => Ok(None),
        }
    }
}
