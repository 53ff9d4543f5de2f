//! Every cap on what a log may ask for. Each is above anything a server writes.

/// The longest event: an update of a 1 GiB row holds it twice.
pub const MAX_EVENT_BYTES: u32 = 3 << 30;

/// The largest zstd window, as a power of two. The server's highest level, 22, uses this one.
pub const MAX_ZSTD_WINDOW_LOG: u32 = 27;

/// The deepest nesting of a JSON value. The server stops at 100.
pub const MAX_JSON_DEPTH: usize = 150;

/// The most columns in a table map. The server stops at 4,096.
pub const MAX_COLUMNS: usize = 8192;

/// The most distinct table maps in a log.
pub const MAX_TABLES: usize = 1_000_000;

/// The most labels of an ENUM or SET column. The server stops at 65,535.
pub const MAX_LABELS: usize = 1 << 16;

/// How much of a statement [`Event::statement`](crate::Event::statement) gives. Each of its rows may repeat it.
pub const KEPT_STATEMENT_BYTES: usize = 1024;
