//! The one tokenizer for SQL text. It lies below the decoder, which needs a statement's first words to find
//! where transactions begin and end.

mod mode;
mod quote;
mod tokens;

pub use mode::SqlMode;
pub use tokens::{Token, Tokens};
