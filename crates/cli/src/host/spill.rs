use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// A start in the file, and a length.
type Extent = (u64, usize);

/// Numbered blocks in a temporary file that has no name, so that nothing is left behind.
#[derive(Default)]
pub struct Spill {
    file: Option<File>,
    end: u64,
    blocks: Vec<Vec<Extent>>,
    /// What blocks have left that were taken back. New ones fill it before the file grows.
    free: Vec<Extent>,
}

impl Spill {
    fn file(&mut self) -> io::Result<&mut File> {
        Ok(match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        })
    }

    /// Room for at most so many bytes.
    fn reserve(&mut self, most: usize) -> Extent {
        let Some((start, length)) = self.free.pop() else {
            self.end += most as u64;
            return (self.end - most as u64, most);
        };
        self.free.extend((length > most).then(|| (start + most as u64, length - most)));
        (start, length.min(most))
    }

    pub fn put(&mut self, mut block: &[u8]) -> io::Result<usize> {
        let mut extents = Vec::new();
        while !block.is_empty() {
            let (start, length) = self.reserve(block.len());
            let file = self.file()?;
            file.seek(SeekFrom::Start(start))?;
            file.write_all(&block[..length])?;
            block = &block[length..];
            extents.push((start, length));
        }
        self.blocks.push(extents);
        Ok(self.blocks.len() - 1)
    }

    pub fn take(&mut self, number: usize) -> io::Result<Vec<u8>> {
        let extents = std::mem::take(&mut self.blocks[number]);
        let (mut block, mut at) = (vec![0; extents.iter().map(|&(_, length)| length).sum()], 0);
        for &(start, length) in &extents {
            let file = self.file()?;
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut block[at..at + length])?;
            at += length;
        }
        self.free.extend(extents);
        Ok(block)
    }
}

#[test]
fn new_blocks_fill_the_room_of_those_that_were_taken() {
    let mut spill = Spill::default();
    let [first, kept, third] = ["abcde", "kept", "xyz"].map(|text| spill.put(text.as_bytes()).unwrap());
    assert_eq!([spill.take(first).unwrap(), spill.take(third).unwrap()].concat(), b"abcdexyz");
    let [short, long] = ["12", "3456789"].map(|text| spill.put(text.as_bytes()).unwrap());
    assert_eq!([long, kept, short].map(|it| spill.take(it).unwrap()).concat(), b"3456789kept12");
    assert_eq!(spill.file().unwrap().metadata().unwrap().len(), 13);
}
