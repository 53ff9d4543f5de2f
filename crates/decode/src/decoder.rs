use crate::read::{Item, Reader};
use crate::split::{Batch, Splitter};

/// Decodes a log from chunks of any size. It does no I/O, and holds neither a transaction nor a payload whole.
///
/// See the [crate's front page](crate) for an example.
#[derive(Default)]
pub struct Decoder {
    splitter: Splitter,
    reader: Reader,
}

impl Decoder {
    /// A decoder at the start of a file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the file's next bytes.
    pub fn push<'a>(&'a mut self, chunk: &'a [u8]) -> Items<'a> {
        let mut batch = Batch::default();
        self.splitter.feed(chunk, 0..chunk.len(), &mut batch);
        Items { reader: &mut self.reader, batch, chunk, done: false }
    }

    /// Ends the input, which reports whatever it left unfinished.
    pub fn finish(&mut self) -> Items<'_> {
        self.end_file(false)
    }

    /// Ends one file of several. A transaction of a relay log goes on in the next.
    pub fn next_file(&mut self) -> Items<'_> {
        self.end_file(true)
    }

    fn end_file(&mut self, more_follow: bool) -> Items<'_> {
        let mut batch = Batch::default();
        self.splitter.end_file(more_follow, &mut batch);
        Items { reader: &mut self.reader, batch, chunk: &[], done: false }
    }
}

/// The items that a chunk completes. Each borrows from this, so it is no `Iterator`: call [`next`](Self::next)
/// in a `while let`. Work is done only as items are asked for; dropping this passes over the rest.
#[must_use = "the chunk's items are lost unless they are read"]
pub struct Items<'a> {
    reader: &'a mut Reader,
    batch: Batch,
    chunk: &'a [u8],
    done: bool,
}

impl Items<'_> {
    /// The next item, or `None` when more input is needed.
    #[allow(clippy::should_implement_trait, reason = "the item borrows from the iterator")]
    #[inline]
    pub fn next(&mut self) -> Option<Item<'_>> {
        if self.done {
            return None;
        }
        let item = self.reader.next(&self.batch, self.chunk);
        self.done = item.is_none();
        item
    }
}

impl Drop for Items<'_> {
    fn drop(&mut self) {
        while self.next().is_some() {}
    }
}
