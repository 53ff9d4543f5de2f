//! Reads schema dumps, piece by piece.

use binlogscope_schema::{Dump, DumpReader, MydumperFile};
use binlogscope_text::ranking::sort_by;
use binlogscope_text::{Error, Result};

use super::listing::{Listed, list};
use crate::host::{FileRole, Host};
use crate::source::Source;

/// The host's dumps. All of mydumper's files count as one.
pub(super) async fn read_dumps(host: &impl Host) -> Result<Vec<Dump>> {
    let given = list(host, FileRole::Dump, &[], |_| false).await?;
    let (mut of_mydumper, mut scripts) = (Vec::new(), Vec::new());
    for (at, file) in given.iter().enumerate() {
        match MydumperFile::of(&file.name) {
            Some(kind) => of_mydumper.push((kind, at)),
            None => scripts.push((at, file)),
        }
    }
    // The other files of mydumper's folder hold rows.
    let is_script = |name: &str| [".sql", ".ddl"].iter().any(|ending| name.to_lowercase().contains(ending));
    scripts.retain(|(_, file)| !file.incidental || (of_mydumper.is_empty() && is_script(&file.name)));
    sort_by(&mut of_mydumper, Ord::cmp);

    let (mut dumps, mut reader) = (Vec::new(), DumpReader::default());
    for (kind, at) in of_mydumper {
        reader.begin(kind);
        read_file(host, &given[at], &mut reader).await?;
    }
    dumps.push(reader.finish());
    for (at, _) in scripts {
        let mut reader = DumpReader::default();
        read_file(host, &given[at], &mut reader).await?;
        dumps.push(reader.finish());
    }
    if !given.is_empty() && dumps.iter().all(|dump| dump.table_count() == 0) {
        return Err(without_tables());
    }
    Ok(dumps)
}

pub(super) fn without_tables() -> Error {
    let remedy = "Give the output of mysqldump --no-data, or mydumper's folder.";
    Error::new("badSchema", "the schema file has no CREATE TABLE statement", remedy)
}

async fn read_file(host: &impl Host, file: &Listed, reader: &mut DumpReader) -> Result<()> {
    let Listed { name, stored_bytes: bytes, stack, head, .. } = file;
    head.as_ref().map_err(|error| error.clone().in_file(name))?;
    let (mut source, mut chunk, mut offset) = (Source::new(stack), Vec::new(), 0);
    loop {
        source.read(host, offset, host.chunk_bytes(), &mut chunk).await?;
        reader.push(&chunk);
        if chunk.is_empty() {
            return source.fault().map_or(Ok(()), |fault| Err(fault.in_file(name)));
        }
        offset += chunk.len() as u64;
        // Opening reports its progress by the bytes of the log, so this only lets the host cancel.
        host.progress(0, bytes.unwrap_or(0)).await?;
    }
}
