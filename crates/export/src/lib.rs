//! Rows of a binary log as JSON Lines, CSV, SQL and binlog slices.
