//! The pairing heap of PostgreSQL 17. It links and merges in the same order, so that ties fall the same way.

use super::victim::{Policy, Reason, Victim};
use crate::reorder::entries::Entries;
use crate::reorder::entry_id::EntryId;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// Zero while the entry is not in the heap.
    size: u64,
    first_child: Option<EntryId>,
    next_sibling: Option<EntryId>,
    /// The previous sibling or, for a first child, the parent.
    previous: Option<EntryId>,
}

/// Largest first, by a max-heap of the entries with changes in memory: PostgreSQL 17 and newer.
///
/// A victim counts as visited together with its children in the heap, which are merged when it leaves.
#[derive(Debug, Default)]
pub struct Heap {
    nodes: Vec<Node>,
    root: Option<EntryId>,
}

impl Heap {
    #[inline(always)]
    fn node(&mut self, entry: EntryId) -> &mut Node {
        &mut self.nodes[entry.index()]
    }

    /// Joins two trees and returns the root, which is `first` in a tie.
    fn merge(&mut self, first: EntryId, second: EntryId) -> EntryId {
        let second_wins = self.node(first).size < self.node(second).size;
        let (parent, child) = if second_wins { (second, first) } else { (first, second) };
        let sibling = self.node(parent).first_child.replace(child);
        if let Some(sibling) = sibling {
            self.node(sibling).previous = Some(child);
        }
        let node = self.node(child);
        node.previous = Some(parent);
        node.next_sibling = sibling;
        parent
    }

    /// Joins a row of siblings into one tree: in pairs from the left, then the pairs from the right.
    fn merge_siblings(&mut self, mut row: Option<EntryId>) -> Option<EntryId> {
        let mut pairs = None;
        while let Some(first) = row {
            let second = self.node(first).next_sibling;
            row = second.and_then(|second| self.node(second).next_sibling);
            let pair = second.map_or(first, |second| self.merge(first, second));
            self.node(pair).next_sibling = pairs.replace(pair);
        }
        let mut root = pairs?;
        let mut rest = self.node(root).next_sibling;
        while let Some(pair) = rest {
            rest = self.node(pair).next_sibling;
            root = self.merge(root, pair);
        }
        Some(root)
    }

    fn remove(&mut self, entry: EntryId) {
        let Node { first_child, next_sibling, previous, .. } = std::mem::take(self.node(entry));
        let children = self.merge_siblings(first_child);
        let Some(previous) = previous.filter(|_| self.root != Some(entry)) else {
            self.root = children;
            return;
        };
        if let Some(children) = children {
            let node = self.node(children);
            node.previous = Some(previous);
            node.next_sibling = next_sibling;
        }
        if let Some(next) = next_sibling {
            self.node(next).previous = children.or(Some(previous));
        }
        let node = self.node(previous);
        let link =
            if node.first_child == Some(entry) { &mut node.first_child } else { &mut node.next_sibling };
        *link = children.or(next_sibling);
    }
}

impl Policy for Heap {
    fn victim(&mut self, _: &Entries) -> Option<Victim> {
        let root = self.root?;
        let first_child = self.node(root).first_child;
        let children = std::iter::successors(first_child, |child| self.nodes[child.index()].next_sibling);
        Some(Victim::new(root, Reason::Largest, 1 + children.count() as u64))
    }

    fn resized(&mut self, entry: EntryId, size: u64) {
        if entry.slot_in(&mut self.nodes).size > 0 {
            self.remove(entry);
        }
        if size > 0 {
            self.node(entry).size = size;
            self.root = Some(self.root.map_or(entry, |root| self.merge(root, entry)));
        }
    }
}
