//! What is worth a look in a log.
