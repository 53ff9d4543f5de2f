use std::ops::Range;

const WORD: usize = u64::BITS as usize;

/// A set of transaction ids.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// A bit per id, from id `first_word * 64` on.
    words: Vec<u64>,
    first_word: usize,
    count: usize,
}

impl Selection {
    pub fn of_range(ids: Range<usize>) -> Self {
        if ids.is_empty() {
            return Self::default();
        }
        let (first_word, last) = (ids.start / WORD, ids.end - 1);
        let mut words = vec![u64::MAX; last / WORD - first_word + 1];
        words[0] &= u64::MAX << (ids.start % WORD);
        words[last / WORD - first_word] &= u64::MAX >> (WORD - 1 - last % WORD);
        Self { words, first_word, count: ids.len() }
    }

    pub fn of_ids(mut ids: Vec<usize>) -> Self {
        ids.sort_unstable();
        let mut selection =
            Self::of_range(ids.first().copied().unwrap_or(0)..ids.last().map_or(0, |last| last + 1));
        selection.retain(|id| ids.binary_search(&id).is_ok());
        selection
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn contains(&self, id: usize) -> bool {
        let word = (id / WORD).checked_sub(self.first_word).and_then(|at| self.words.get(at));
        word.is_some_and(|word| word >> (id % WORD) & 1 != 0)
    }

    /// In rising order.
    #[inline]
    pub fn ids(&self) -> Ids<'_> {
        self.ids_from(0)
    }

    #[inline]
    pub fn ids_from(&self, id: usize) -> Ids<'_> {
        let id = id.max(self.first_word * WORD);
        let mut words = self.words.get(id / WORD - self.first_word..).unwrap_or_default().iter();
        let word = words.next().map_or(0, |word| word & u64::MAX << (id % WORD));
        Ids { words, word, base: id / WORD * WORD }
    }

    /// The ids in a range that starts and ends on multiples of 64.
    pub(crate) fn ids_in_words(&self, range: Range<usize>) -> Ids<'_> {
        let word = |id: usize| (id / WORD).saturating_sub(self.first_word).min(self.words.len());
        let mut words = self.words[word(range.start)..word(range.end)].iter();
        Ids {
            word: words.next().copied().unwrap_or(0),
            words,
            base: (self.first_word + word(range.start)) * WORD,
        }
    }

    /// Puts back an id that [`retain`](Self::retain) may have taken out.
    pub fn restore(&mut self, id: usize) {
        self.count += usize::from(!self.contains(id));
        self.words[id / WORD - self.first_word] |= 1 << (id % WORD);
    }

    /// Adds an id that is not below any that it has had.
    pub fn push(&mut self, id: usize) {
        if self.words.is_empty() {
            self.first_word = id / WORD;
        }
        self.words.resize(id / WORD - self.first_word + 1, 0);
        self.restore(id);
    }

    /// The least id that is not below `id`.
    pub fn first_from(&self, id: usize) -> Option<usize> {
        self.ids_from(id).next()
    }

    pub fn last(&self) -> Option<usize> {
        let at = self.words.iter().rposition(|&word| word != 0)?;
        Some((self.first_word + at) * WORD + self.words[at].ilog2() as usize)
    }

    #[inline]
    pub fn retain(&mut self, keep: impl FnMut(usize) -> bool) {
        self.retain_by_word(|_| None, keep);
    }

    /// `keep_all` is asked first, with the first of 64 ids, and may decide for all of them.
    #[inline]
    pub(crate) fn retain_by_word(
        &mut self,
        keep_all: impl Fn(usize) -> Option<bool>,
        mut keep: impl FnMut(usize) -> bool,
    ) {
        for (at, word) in self.words.iter_mut().enumerate() {
            let (base, mut unseen) = ((self.first_word + at) * WORD, *word);
            if let Some(is_kept) = keep_all(base) {
                (*word, unseen) = (if is_kept { *word } else { 0 }, 0);
            }
            while unseen != 0 {
                let bit = unseen.trailing_zeros() as usize;
                unseen &= unseen - 1;
                *word &= !(u64::from(!keep(base + bit)) << bit);
            }
        }
        self.count = self.words.iter().map(|word| word.count_ones() as usize).sum();
    }
}

/// The iterator of [`Selection::ids`].
#[derive(Clone, Debug)]
pub struct Ids<'a> {
    words: std::slice::Iter<'a, u64>,
    word: u64,
    base: usize,
}

impl Iterator for Ids<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.word = *self.words.next()?;
            self.base += WORD;
        }
        let id = self.base + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(id)
    }

    /// Skips a word at a time.
    fn nth(&mut self, mut skipped: usize) -> Option<usize> {
        while let Some(left) = skipped.checked_sub(self.word.count_ones() as usize) {
            (skipped, self.word) = (left, 0);
            self.word = *self.words.next()?;
            self.base += WORD;
        }
        (0..skipped).for_each(|_| self.word &= self.word - 1);
        self.next()
    }
}

impl Ids<'_> {
    /// How many are left.
    pub(crate) fn len(&self) -> usize {
        self.words.clone().chain([&self.word]).map(|word| word.count_ones() as usize).sum()
    }
}

#[test]
fn a_selection_behaves_as_the_list_of_its_ids() {
    for range in [0..0, 0..1, 63..65, 64..128, 70..1000] {
        let mut selection = Selection::of_range(range.clone());
        selection.retain(|id| id % 3 != 1 && !(200..400).contains(&id));
        let ids: Vec<usize> = range.filter(|id| id % 3 != 1 && !(200..400).contains(id)).collect();
        assert_eq!(selection.ids().collect::<Vec<_>>(), ids);
        assert_eq!((selection.len(), selection.last()), (ids.len(), ids.last().copied()));
        for probe in 0..1100 {
            assert_eq!(selection.contains(probe), ids.contains(&probe));
            assert_eq!(selection.first_from(probe), ids.iter().copied().find(|&id| id >= probe));
            assert_eq!(selection.ids().nth(probe), ids.get(probe).copied());
        }
    }
}
