//! What people read and type, so that it is the same in the page and the command.

mod error;
mod escape;
mod format;
mod label;
mod parse;
pub mod ranking;
mod zone;

pub use error::{Action, Error, Failure, Result};
pub use escape::{is_control_or_bidi, write_json};
pub use format::*;
pub use label::Labelled;
pub use parse::{parse_count, parse_size, parse_time};
pub use zone::{set_time_zone, time_zone_name};
