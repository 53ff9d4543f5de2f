//! The host's files with their compression taken off, and archives replaced by what they hold.

use std::rc::Rc;

use binlogscope_decode::ErrorKind;
use binlogscope_text::{Error, Result};

use crate::archive::{Archive, Entry};
use crate::file::Member;
use crate::host::{FileRole, Host};
use crate::source::{Compression, Shelf, Stack, Wrapper, read_once};

pub(super) const HEAD_BYTES: usize = 64 << 10;
/// Enough to tell what a file is.
const SHORT_HEAD_BYTES: usize = 512;

pub(super) struct Listed {
    pub name: String,
    /// Whether it came along with its folder or archive.
    pub incidental: bool,
    pub member: Option<Member>,
    pub stack: Stack,
    /// Its length as it is stored; unknown for a pipe.
    pub stored_bytes: Option<u64>,
    pub head: Result<Vec<u8>>,
}

struct Lister<'a, H> {
    host: &'a H,
    shelf: Rc<Shelf>,
    needs_head: fn(&[u8]) -> bool,
    all: Vec<Listed>,
}

/// A data folder has thousands of files, so the head of one that `needs_head` rejects is cut short.
pub(super) async fn list(
    host: &impl Host,
    role: FileRole,
    left_out: &[usize],
    needs_head: fn(&[u8]) -> bool,
) -> Result<Vec<Listed>> {
    let mut lister = Lister { host, shelf: Rc::default(), needs_head, all: Vec::new() };
    for (place, file) in
        host.files().iter().enumerate().filter(|(place, file)| file.role == role && !left_out.contains(place))
    {
        let (name, stack) = (file.name.clone(), Stack::new(place));
        let listed = Listed {
            name,
            incidental: file.incidental,
            member: None,
            stack,
            stored_bytes: file.bytes,
            head: Ok(Vec::new()),
        };
        let listed = lister.unwrapped(listed).await?;
        match listed.head.as_deref().ok().and_then(Archive::of) {
            Some(archive) => lister.add_members(listed, archive).await?,
            None => lister.add(listed),
        }
    }
    Ok(lister.all)
}

/// Sets a fault of one file aside from what ends the whole request.
fn unless_cancelled<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.code == Error::CANCELLED => Err(error),
        result => Ok(result),
    }
}

impl<H: Host> Lister<'_, H> {
    fn add(&mut self, mut listed: Listed) {
        if let Some(head) = listed.head.as_mut().ok().filter(|head| !(self.needs_head)(head)) {
            *head = head[..head.len().min(SHORT_HEAD_BYTES)].into();
        }
        self.all.push(listed);
    }

    async fn unwrapped(&self, mut listed: Listed) -> Result<Listed> {
        listed.head = unless_cancelled(read_once(self.host, &listed.stack, 0, HEAD_BYTES).await)?;
        if let Some(wrapper) = listed.head.as_deref().ok().and_then(Wrapper::of) {
            listed.stack = listed.stack.unwrapped(Compression::File(wrapper), &self.shelf);
            listed.head = unless_cancelled(read_once(self.host, &listed.stack, 0, HEAD_BYTES).await)?;
        }
        Ok(listed)
    }

    async fn add_members(&mut self, whole: Listed, mut archive: Archive) -> Result<()> {
        self.host.keep(whole.stack.file)?;
        let (bytes, is_zip) =
            (whole.stored_bytes.filter(|_| whole.stack.is_plain()), matches!(archive, Archive::Zip(_)));
        for number in 1.. {
            let Entry { path, range, compression } =
                match unless_cancelled(archive.next(self.host, &whole.stack, bytes).await)? {
                    Ok(Some(entry)) => entry,
                    Ok(None) => break,
                    Err(error) => {
                        self.add(Listed { incidental: false, head: Err(error), ..whole });
                        break;
                    }
                };
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            // macOS keeps each file's attributes in a twin with such a name.
            if name.starts_with("._") {
                continue;
            }
            let mut stack = whole.stack.member(range.clone());
            if let Ok(Some(compression)) = compression {
                stack = stack.unwrapped(compression, &self.shelf);
            }
            let member = Some(Member { archive: whole.name.clone(), path, number, is_zip, wrapper: None });
            let (stored_bytes, head) = (Some(range.end - range.start), compression.map(|_| Vec::new()));
            let mut listed = Listed { name, incidental: true, member, stack, stored_bytes, head };
            if listed.head.is_ok() {
                let packed = listed.stack.depth();
                listed = self.unwrapped(listed).await?;
                let wrapper = listed.stack.wrapper().filter(|_| listed.stack.depth() > packed);
                listed.member.iter_mut().for_each(|member| member.wrapper = wrapper);
            }
            if listed.head.as_deref().is_ok_and(|head| Archive::of(head).is_some()) {
                let nested = Error::new(
                    ErrorKind::Archive.code(),
                    "this is an archive inside an archive",
                    "Unpack the outer one, and open this.",
                );
                listed.head = Err(nested);
            }
            self.add(listed);
        }
        Ok(())
    }
}
