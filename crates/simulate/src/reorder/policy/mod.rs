//! Ways to choose what leaves memory.

mod batch;
mod heap;
mod scan;
mod three_lists;
mod victim;

pub use batch::Batch;
pub use heap::Heap;
pub use scan::{GoodEnough, Scan};
pub use three_lists::ThreeLists;
pub use victim::{Policy, Reason, Victim};
