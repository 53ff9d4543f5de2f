/// How many transactions a result names.
const LENGTH: usize = 20;

/// The few heaviest of a stream of items. Of equal weights the earlier wins.
#[derive(Debug, Clone)]
pub(super) struct Ranking<T> {
    heaviest_first: Vec<(u64, T)>,
}

impl<T> Ranking<T> {
    pub fn new() -> Self {
        Self { heaviest_first: Vec::new() }
    }

    pub fn offer(&mut self, weight: u64, item: T) {
        if self.heaviest_first.get(LENGTH - 1).is_some_and(|(lightest, _)| weight <= *lightest) {
            return;
        }
        let place = self.heaviest_first.partition_point(|(other, _)| *other >= weight);
        self.heaviest_first.insert(place, (weight, item));
        self.heaviest_first.truncate(LENGTH);
    }

    pub fn finish(self) -> Vec<T> {
        self.heaviest_first.into_iter().map(|(_, item)| item).collect()
    }
}
