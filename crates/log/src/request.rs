//! What all requests have in common.

use std::ops::{Range, RangeInclusive};

use binlogscope_text::{Error, Result};

use crate::filter::Filter;
use crate::limits::MAX_PAGE;

/// The input of a request. The engine checks it before anything runs.
pub trait Request {
    /// The numbers that have a narrower range than their type. The page's fields take their ranges from these.
    fn bounds(&self) -> Vec<Bound> {
        Vec::new()
    }

    /// What chooses its transactions. The engine first reads what the index cannot tell of that.
    fn filter(&self) -> Option<&Filter> {
        None
    }

    /// Any other rule.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

impl Request for Filter {
    fn filter(&self) -> Option<&Filter> {
        Some(self)
    }
}

impl Request for () {}
impl Request for String {}

/// A number of a request, by the name of its field, and the range that it must be in.
pub struct Bound(pub &'static str, pub f64, pub RangeInclusive<f64>);

impl Bound {
    /// The largest whole number that JSON carries exactly.
    pub const LARGEST: f64 = 9_007_199_254_740_991.0;

    pub fn check(&self) -> Result<()> {
        let Self(field, value, range) = self;
        let end = if *range.end() < Self::LARGEST { format!("to {}", range.end()) } else { "on".into() };
        let remedy = format!("Give a number from {} {end}.", range.start());
        range
            .contains(value)
            .then_some(())
            .ok_or_else(|| Error::bad_request(format!("{field} cannot be {value}"), remedy))
    }
}

/// The part of a list of `total` entries that a request for a page means.
pub fn page(start: usize, count: Option<usize>, total: usize) -> Range<usize> {
    start.min(total)..start.saturating_add(count.unwrap_or(100).min(MAX_PAGE)).min(total)
}
