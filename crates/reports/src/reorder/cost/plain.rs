//! The common case, in one walk over an event's bytes: rows that are logged whole and need no TOAST.

use binlogscope_decode::{Operation, Width};

use super::datum::Target;
use super::tuple::{CHANGE_BYTES, needs_toast, tuple_cost};

/// An old row of fewer bytes in the log is taken to have had nothing in the TOAST table.
const SMALL_IMAGE_BYTES: usize = 1000;

#[derive(Clone, Copy, Debug)]
struct Step {
    width: Width,
    target: Target,
    is_key: bool,
}

#[derive(Clone, Debug)]
pub(super) struct PlainRows {
    steps: Vec<Step>,
}

/// The values of a row's key, each with its type.
type Key<'a> = Vec<(Target, &'a [u8])>;

impl PlainRows {
    pub fn new(widths: &[Width], targets: &[Target], key: &[usize]) -> Self {
        let step = |(column, (&width, &target))| Step { width, target, is_key: key.contains(&column) };
        Self { steps: widths.iter().zip(targets).enumerate().map(step).collect() }
    }

    /// Appends a cost for each row, and gives up at the first that is not plain.
    pub fn costs(
        &self,
        operation: Operation,
        mut images: &[u8],
        full_identity: bool,
        costs: &mut Vec<u32>,
    ) -> Option<()> {
        let mut key = Key::new();
        while !images.is_empty() && !self.steps.is_empty() {
            let tuples = match operation {
                Operation::Insert => self.tuple(&mut images, |_| {})?,
                Operation::Delete if full_identity => self.tuple(&mut images, |_| {})?,
                Operation::Update if full_identity => {
                    self.tuple(&mut images, |_| {})? + self.tuple(&mut images, |_| {})?
                }
                Operation::Delete => self.read_key(&mut images, &mut key).map(|()| self.key_cost(&key))?,
                Operation::Update => {
                    self.read_key(&mut images, &mut key)?;
                    let (mut old, mut is_same) = (key.iter(), true);
                    let new = self.tuple(&mut images, |value| {
                        is_same &= old.next().is_some_and(|old| old.1 == value)
                    })?;
                    new + if is_same && old.len() == 0 { 0 } else { self.key_cost(&key) }
                }
            };
            costs.push((CHANGE_BYTES + tuples) as u32);
        }
        images.is_empty().then_some(())
    }

    /// Takes one image off `images`, shows each value that is not NULL to `visit`, and says if there were NULLs.
    #[inline(always)]
    fn walk<'a>(&self, images: &mut &'a [u8], mut visit: impl FnMut(&Step, &'a [u8])) -> Option<bool> {
        let (nulls, mut rest) = images.split_at_checked(self.steps.len().div_ceil(8))?;
        let mut has_nulls = false;
        for (steps, &nulls) in self.steps.chunks(8).zip(nulls) {
            for (bit, step) in steps.iter().enumerate() {
                if nulls >> bit & 1 != 0 {
                    has_nulls = true;
                    continue;
                }
                let length = match step.width {
                    Width::Fixed(bytes) => bytes.into(),
                    Width::Prefixed(1) => (*rest.split_off_first()?).into(),
                    Width::Prefixed(size) => {
                        let prefix = rest.split_off(..usize::from(size))?;
                        prefix.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte))
                    }
                };
                visit(step, rest.split_off(..length)?);
            }
        }
        *images = rest;
        Some(has_nulls)
    }

    /// The cost of the next image as a tuple.
    #[inline(always)]
    fn tuple(&self, images: &mut &[u8], mut visit_key: impl FnMut(&[u8])) -> Option<u64> {
        let mut data_bytes = 0;
        let has_nulls = self.walk(images, |step, value| {
            data_bytes = step.target.datum(value).end(data_bytes);
            if step.is_key {
                visit_key(value);
            }
        })?;
        Some(tuple_cost(self.steps.len(), has_nulls, data_bytes)).filter(|&cost| !needs_toast(cost))
    }

    #[inline(always)]
    fn read_key<'a>(&self, images: &mut &'a [u8], key: &mut Key<'a>) -> Option<()> {
        let before = images.len();
        key.clear();
        self.walk(images, |step, value| {
            if step.is_key {
                key.push((step.target, value));
            }
        })?;
        (before - images.len() < SMALL_IMAGE_BYTES).then_some(())
    }

    fn key_cost(&self, key: &Key) -> u64 {
        let data_bytes = key.iter().fold(0, |offset, (target, value)| target.datum(value).end(offset));
        if key.is_empty() {
            0
        } else {
            tuple_cost(self.steps.len(), key.len() < self.steps.len(), data_bytes)
        }
    }
}
