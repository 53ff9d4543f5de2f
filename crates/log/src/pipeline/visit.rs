use binlogscope_decode::pipeline::Reader;
use binlogscope_decode::{Event, Item};
use binlogscope_text::{Error, Result};

use super::feeder::{NextJob, Transactions};
use crate::host::Host;
use crate::log::Log;

/// Other requests get their turn after this many bytes of events.
const BYTES_BETWEEN_YIELDS: usize = 16 << 20;

/// Reads the events of one transaction on the request's own thread, for as long as `visit` returns true.
pub async fn visit_events(
    log: &Log,
    host: &impl Host,
    id: usize,
    visit: &mut dyn FnMut(&Event) -> Result<bool>,
) -> Result<()> {
    let (selection, total) = (log.select_one(id)?, log.index.uncompressed_bytes.get(id));
    let mut feeder = Transactions::new(log, &selection);
    let mut reader = Reader::with_fractional_digits(log.fractional_digits.clone());
    let (mut chunk, mut done, mut unreported) = (Vec::new(), 0, 0);
    while let Some(NextJob { job, origin, .. }) = feeder.next(host, chunk).await? {
        let placed = |error: Error, offset| error.at(offset).in_file(&log.files[origin.file].name);
        while let Some(item) = reader.next(&job.batch, &job.chunk) {
            match item {
                Item::Damage(error) => return Err(placed(Error::file_changed(), error.offset())),
                Item::Event(event) if event.group().is_some() => {
                    if !visit(&event).map_err(|error| placed(error, event.offset))? {
                        return Ok(());
                    }
                    unreported += event.bytes.len();
                }
                _ => {}
            }
            if unreported >= BYTES_BETWEEN_YIELDS {
                done += std::mem::take(&mut unreported) as u64;
                host.progress(done.min(total), total).await?;
            }
        }
        chunk = job.chunk;
    }
    Ok(())
}
