use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// Numbered blocks in a temporary file that has no name, so that nothing is left behind.
#[derive(Default)]
pub struct Spill {
    file: Option<File>,
    /// Each block's start and length.
    blocks: Vec<(u64, usize)>,
}

impl Spill {
    fn file(&mut self) -> io::Result<&mut File> {
        Ok(match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        })
    }

    pub fn put(&mut self, block: &[u8]) -> io::Result<usize> {
        let file = self.file()?;
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(block)?;
        self.blocks.push((start, block.len()));
        Ok(self.blocks.len() - 1)
    }

    pub fn get(&mut self, number: usize) -> io::Result<Vec<u8>> {
        let (start, length) = self.blocks[number];
        let (file, mut block) = (self.file()?, vec![0; length]);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut block).map(|()| block)
    }
}
