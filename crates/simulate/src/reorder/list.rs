//! A doubly linked list of entries, as PostgreSQL's `dlist`.

use super::entry_id::EntryId;

#[derive(Clone, Copy, Debug, Default)]
struct Links {
    previous: Option<EntryId>,
    next: Option<EntryId>,
}

/// Entries in the order in which they joined. Joining and leaving take constant time.
#[derive(Debug, Default)]
pub(super) struct List {
    links: Vec<Links>,
    first: Option<EntryId>,
    last: Option<EntryId>,
}

impl List {
    pub fn first(&self) -> Option<EntryId> {
        self.first
    }

    pub fn iter(&self) -> impl Iterator<Item = EntryId> {
        std::iter::successors(self.first, |entry| self.links[entry.index()].next)
    }

    /// Appends or removes `entry`. A member that stays keeps its place.
    pub fn set_member(&mut self, entry: EntryId, member: bool) {
        match (self.contains(entry), member) {
            (false, true) => self.append(entry),
            (true, false) => self.remove(entry),
            _ => {}
        }
    }

    fn contains(&self, entry: EntryId) -> bool {
        self.first == Some(entry)
            || self.links.get(entry.index()).is_some_and(|links| links.previous.is_some())
    }

    fn append(&mut self, entry: EntryId) {
        *entry.slot_in(&mut self.links) = Links { previous: self.last, next: None };
        match self.last.replace(entry) {
            Some(last) => self.links[last.index()].next = Some(entry),
            None => self.first = Some(entry),
        }
    }

    fn remove(&mut self, entry: EntryId) {
        let Links { previous, next } = std::mem::take(&mut self.links[entry.index()]);
        match previous {
            Some(previous) => self.links[previous.index()].next = next,
            None => self.first = next,
        }
        match next {
            Some(next) => self.links[next.index()].previous = previous,
            None => self.last = previous,
        }
    }
}
