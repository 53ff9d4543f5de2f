//! What a transaction takes in the server's binlog cache.

use binlogscope_log::{Flag, Log};

/// The default `binlog_cache_size`.
pub(crate) const DEFAULT_CACHE_BYTES: u64 = 32 << 10;

/// Written straight to the file, and here without checksums: the GTID event, and in MariaDB the Xid event too.
const MYSQL_5_UNCACHED_BYTES: u64 = 61;
const MYSQL_UNCACHED_BYTES: u64 = 75;
const MARIADB_UNCACHED_BYTES: u64 = 38 + 27;

/// `None` for a transaction that does not use that cache.
pub(crate) fn cached_bytes(log: &Log, id: usize) -> Option<u64> {
    let record = log.record(id);
    let file = &log.files[record.start.file];
    if record.flags.has(Flag::NonTransactional) || (record.flags.has(Flag::Ddl) && record.rows == 0) {
        return None;
    }
    if record.payload_bytes > 0 {
        return Some(record.payload_bytes);
    }
    // Checksums are added on the way out of the cache, but in MariaDB 11.4 and later.
    let (uncached, checksums) = match (file.format().is_mariadb(), file.series()) {
        (true, series) => (MARIADB_UNCACHED_BYTES, if series >= [11, 4] { 2 } else { record.events }),
        (false, [..8, _]) => (MYSQL_5_UNCACHED_BYTES, record.events),
        (false, _) => (MYSQL_UNCACHED_BYTES, record.events),
    };
    Some(record.bytes.saturating_sub(uncached + checksums * file.format().checksum_bytes() as u64))
}
