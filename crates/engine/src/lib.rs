//! Every request that a face of binlogscope can make, with its checked input and its output.
//!
//! The command calls the functions of the [`registry`] with typed input. The package calls them by name, with JSON.

mod input;
pub mod registry;
