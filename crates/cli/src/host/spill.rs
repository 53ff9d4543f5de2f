use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// A stack of blocks in a temporary file that has no name, so that nothing is left behind.
#[derive(Default)]
pub struct Spill {
    file: Option<File>,
    /// Where each block starts.
    starts: Vec<u64>,
}

impl Spill {
    pub fn push(&mut self, block: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        self.starts.push(file.seek(SeekFrom::End(0))?);
        file.write_all(block)
    }

    pub fn pop(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (Some(file), Some(start)) = (&mut self.file, self.starts.pop()) else { return Ok(None) };
        let mut block = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        file.read_to_end(&mut block)?;
        file.set_len(start)?;
        Ok(Some(block))
    }
}
