//! What to do with a log after a crash.
