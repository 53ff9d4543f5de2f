//! Whether a column's later changes look like additions to whatever the cell held.

use super::merge::LaterWrite;

/// A column with millions of later changes is judged by its first ones.
const MOST_WRITES: u32 = 10_000;
const LEAST_WRITES: u32 = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct AdditionSigns {
    /// The first writes after the mistake, and those of them that stay close to the damaged value.
    first: u32,
    close: u32,
    /// The writes after those, and those of them that go up.
    further: u32,
    rising: u32,
}

impl AdditionSigns {
    pub fn add(&mut self, write: &LaterWrite, text: &mut Vec<u8>) {
        if self.first + self.further >= MOST_WRITES {
            return;
        }
        let [Some(original), Some(old), Some(new)] = write.values.map(|it| Some(it.number(text)?.to_float()))
        else {
            return;
        };
        if write.is_first {
            let step = (new - old).abs();
            self.first += 1;
            self.close += u32::from(step < (new - original).abs() || step < old.abs() / 2.0);
        } else {
            self.further += 1;
            self.rising += u32::from(new > old);
        }
    }

    /// A value that is set afresh lands near the one before the mistake, and goes up as often as down.
    pub fn are_clear(&self) -> bool {
        let one_way = self.rising.max(self.further - self.rising);
        (self.first >= LEAST_WRITES && 10 * self.close >= 7 * self.first)
            || (self.further >= 2 * LEAST_WRITES && 10 * one_way >= 9 * self.further)
    }
}
