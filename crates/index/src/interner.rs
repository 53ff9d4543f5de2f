use std::hash::Hash;

use binlogscope_text::ranking::sort_by;
use rustc_hash::FxHashMap;

/// Numbers distinct values in the order that they are first seen.
#[derive(Clone, Debug)]
pub struct Interner<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub fn find(&self, value: &T) -> Option<u32> {
        self.numbers.get(value).copied()
    }

    #[inline]
    pub fn number(&mut self, value: &T) -> u32 {
        if self.values.last() == Some(value) {
            return self.values.len() as u32 - 1;
        }
        self.find(value).unwrap_or_else(|| {
            let number = self.values.len() as u32;
            self.numbers.insert(value.clone(), number);
            self.values.push(value.clone());
            number
        })
    }
}

impl Interner<Vec<String>> {
    /// The number of the set that has the names of the set `known`, and `names`.
    pub fn number_of_union(&mut self, known: Option<u32>, mut names: Vec<String>) -> u32 {
        names.extend(known.into_iter().flat_map(|number| &self.values[number as usize]).cloned());
        sort_by(&mut names, Ord::cmp);
        names.dedup();
        self.number(&names)
    }
}
