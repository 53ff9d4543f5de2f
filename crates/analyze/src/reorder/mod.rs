//! A log's row changes through a reorder buffer.
