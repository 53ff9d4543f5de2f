//! Prints the number of row changes in a log, by way of `mysql_common`.
//! That crate can only count rows by decoding their values, and is not asked to verify checksums.

use std::fs::File;
use std::io::{self, BufReader};

use mysql_common::binlog::consts::BinlogVersion::Version4;
use mysql_common::binlog::events::{EventData, RowsEventData, TransactionPayloadEvent};
use mysql_common::binlog::{BinlogFile, EventStreamReader};

fn count(rows: &RowsEventData, stream: &EventStreamReader) -> io::Result<u64> {
    let map = stream.get_tme(rows.table_id()).ok_or_else(|| io::Error::other("rows without a table map"))?;
    rows.rows(map).map(|row| row.map(|_| 1)).sum()
}

fn count_in_payload(payload: &TransactionPayloadEvent) -> io::Result<u64> {
    let mut stream = EventStreamReader::new(Version4);
    let mut input = payload.decompressed()?;
    let mut total = 0;
    while let Some(event) = stream.read_decompressed(&mut input)? {
        if let Some(EventData::RowsEvent(rows)) = event.read_data()? {
            total += count(&rows, &stream)?;
        }
    }
    Ok(total)
}

fn main() -> io::Result<()> {
    let path = std::env::args().nth(1).ok_or_else(|| io::Error::other("usage: baseline LOG"))?;
    let mut log = BinlogFile::new(Version4, BufReader::with_capacity(1 << 20, File::open(path)?))?;
    let mut total = 0;
    while let Some(event) = log.next() {
        total += match event?.read_data()? {
            Some(EventData::RowsEvent(rows)) => count(&rows, log.reader())?,
            Some(EventData::TransactionPayloadEvent(payload)) => count_in_payload(&payload)?,
            _ => 0,
        };
    }
    println!("{total}");
    Ok(())
}
