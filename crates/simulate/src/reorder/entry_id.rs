use std::num::NonZeroU32;

/// An open transaction or subtransaction. Its id is reused once it has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(pub(super) NonZeroU32);

impl EntryId {
    /// A small number, below the most entries that were ever open at once: an index for a policy's arrays.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// This entry's element of `slots`, which grows if it has none.
    pub(super) fn slot_in<T: Default>(self, slots: &mut Vec<T>) -> &mut T {
        if slots.len() <= self.index() {
            slots.resize_with(self.index() + 1, T::default);
        }
        &mut slots[self.index()]
    }
}
