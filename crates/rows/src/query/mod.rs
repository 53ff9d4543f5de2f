//! Which rows are asked for: by a value, by keys, or by a condition.

mod bind;
mod evaluate;
mod matcher;
mod misfit;
mod readings;
mod request;
mod rounding;
mod shortcut;
mod term;

pub(crate) use bind::bind;
pub(crate) use evaluate::Evaluator;
pub(crate) use matcher::Matcher;
pub(crate) use misfit::{Doubts, Misfit, fit_tables};
pub(crate) use readings::doubt_collation;
pub(crate) use request::unreadable;
pub use request::{RowQuery, RowSearch};
pub(crate) use rounding::round_as_shown;
pub(crate) use term::Term;
