//! Makes a long run of logs from one real MySQL 8 log, by repeating its transactions with fresh GTIDs and times.
//! The log must be closed, uncompressed and checksummed, and have GTIDs from one server.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

const MAGIC_BYTES: usize = 4;
const CHECKSUM_BYTES: usize = 4;
const GTID_EVENT: u8 = 33;

// Fields of every event's header.
const SECONDS: Range<usize> = 0..4;
const TYPE: usize = 4;
const LENGTH: Range<usize> = 9..13;
const END_POSITION: Range<usize> = 13..17;

// Fields of a GTID event.
const GTID_NUMBER: Range<usize> = 36..44;
const LAST_COMMITTED: Range<usize> = 45..53;
const SEQUENCE_NUMBER: Range<usize> = 53..61;
const COMMIT_MICROS: Range<usize> = 61..68;

// Fields of a Previous_gtids event.
const SERVER_COUNT: Range<usize> = 19..27;
const FIRST_INTERVAL_END: Range<usize> = 59..67;

fn get(event: &[u8], field: Range<usize>) -> u64 {
    event[field].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// What does not fit the field is cut off, as the server does with positions past 4 GiB.
fn set(event: &mut [u8], field: Range<usize>, value: u64) {
    let width = field.len();
    event[field].copy_from_slice(&value.to_le_bytes()[..width]);
}

fn add(event: &mut [u8], field: Range<usize>, amount: u64) {
    set(event, field.clone(), get(event, field) + amount);
}

fn split_events(mut rest: &[u8]) -> Vec<&[u8]> {
    let mut events = Vec::new();
    while !rest.is_empty() {
        let (event, after) = rest.split_at(get(rest, LENGTH) as usize);
        events.push(event);
        rest = after;
    }
    events
}

struct Output {
    file: BufWriter<File>,
    position: u64,
    event: Vec<u8>,
}

impl Output {
    fn create(path: &Path, magic: &[u8]) -> io::Result<Self> {
        let mut file = BufWriter::with_capacity(1 << 20, File::create(path)?);
        file.write_all(magic)?;
        Ok(Self { file, position: magic.len() as u64, event: Vec::new() })
    }

    /// Writes an event `seconds` later than it was, after `edit` has changed all but its checksum.
    fn write(&mut self, event: &[u8], seconds: u64, edit: impl FnOnce(&mut [u8])) -> io::Result<()> {
        self.position += event.len() as u64;
        self.event.clear();
        self.event.extend(&event[..event.len() - CHECKSUM_BYTES]);
        add(&mut self.event, SECONDS, seconds);
        set(&mut self.event, END_POSITION, self.position);
        edit(&mut self.event);
        self.file.write_all(&self.event)?;
        self.file.write_all(&crc32fast::hash(&self.event).to_le_bytes())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [source, folder, files, copies_per_file] = &arguments[..] else {
        return Err("usage: repeat LOG FOLDER FILES COPIES_PER_FILE".into());
    };
    let (files, copies_per_file): (u64, u64) = (files.parse()?, copies_per_file.parse()?);
    let log = fs::read(source)?;
    let (magic, events) = log.split_at(MAGIC_BYTES);
    let [format, previous_gtids, body @ .., rotate] = &split_events(events)[..] else {
        return Err("the log is not closed".into());
    };
    if get(previous_gtids, SERVER_COUNT) != 1 {
        return Err("the log must follow earlier transactions of one server".into());
    }
    let transactions = body.iter().filter(|event| event[TYPE] == GTID_EVENT).count() as u64;
    let seconds = get(rotate, SECONDS) - get(format, SECONDS) + 1;

    for file in 0..files {
        let copies = file * copies_per_file..(file + 1) * copies_per_file;
        let mut output = Output::create(&Path::new(folder).join(format!("binlog.{:06}", file + 1)), magic)?;
        output.write(format, copies.start * seconds, |_| {})?;
        output.write(previous_gtids, copies.start * seconds, |event| {
            add(event, FIRST_INTERVAL_END, copies.start * transactions);
        })?;
        for copy in copies.clone() {
            // The logical clock starts again in each file.
            let clock = (copy - copies.start) * transactions;
            for event in body {
                output.write(event, copy * seconds, |event| {
                    if event[TYPE] == GTID_EVENT {
                        add(event, GTID_NUMBER, copy * transactions);
                        add(event, LAST_COMMITTED, clock);
                        add(event, SEQUENCE_NUMBER, clock);
                        add(event, COMMIT_MICROS, copy * seconds * 1_000_000);
                    }
                })?;
            }
        }
        output.write(rotate, (copies.end - 1) * seconds, |event| {
            let number = event.len() - 6;
            event[number..].copy_from_slice(format!("{:06}", file + 2).as_bytes());
        })?;
        output.file.flush()?;
    }
    Ok(())
}
