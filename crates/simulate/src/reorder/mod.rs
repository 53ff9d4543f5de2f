//! A reorder buffer.
