//! The files and pipes that the command reads.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use binlogscope_log::SourceFile;
use binlogscope_text::{Error, Result};
use tempfile::SpooledTempFile;

/// The start of a pipe is always kept, since opening looks at it before reading all of it.
const KEPT_HEAD_BYTES: u64 = 4 << 20;

pub enum Origin {
    /// Opened only while it is read, since a folder may hold more files than a process may have open.
    Path(PathBuf),
    Pipe(Pipe),
}

pub struct Pipe {
    reader: Box<dyn Read>,
    kept: SpooledTempFile,
    keep_all: bool,
    position: u64,
}

/// The files at `path`: itself, or those directly in it.
pub fn list(path: &Path, keep_pipes: bool) -> io::Result<Vec<(SourceFile, Origin)>> {
    let pipe = |name: &str, reader| {
        let kept = SpooledTempFile::new(KEPT_HEAD_BYTES as usize);
        let pipe = Pipe { reader, kept, keep_all: keep_pipes, position: 0 };
        vec![(SourceFile { name: name.into(), ..SourceFile::default() }, Origin::Pipe(pipe))]
    };
    let plain = |path: PathBuf, bytes, incidental| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (SourceFile { name, bytes: Some(bytes), incidental, dump: false }, Origin::Path(path))
    };
    if path == Path::new("-") {
        return Ok(pipe("standard input", Box::new(io::stdin())));
    }
    let metadata = fs::metadata(path)?;
    if metadata.is_file() {
        return Ok(vec![plain(path.into(), metadata.len(), false)]);
    }
    if !metadata.is_dir() {
        return Ok(pipe(&path.to_string_lossy(), Box::new(File::open(path)?)));
    }
    let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let sized = |path: PathBuf| Some((fs::metadata(&path).ok().filter(fs::Metadata::is_file)?.len(), path));
    Ok(paths.into_iter().filter_map(sized).map(|(bytes, path)| plain(path, bytes, true)).collect())
}

impl Origin {
    /// A file that grows is read up to the length that it had at first.
    pub fn read(
        &mut self,
        file: &SourceFile,
        offset: u64,
        length: usize,
        buffer: &mut Vec<u8>,
    ) -> Result<()> {
        match self {
            Self::Pipe(pipe) => pipe.read(offset, length as u64, buffer).map_err(Error::unreadable),
            Self::Path(path) => {
                buffer.resize(file.bytes.unwrap_or(0).saturating_sub(offset).min(length as u64) as usize, 0);
                let read = File::open(path).and_then(|mut file| {
                    file.seek(SeekFrom::Start(offset))?;
                    file.read_exact(buffer)
                });
                read.map_err(|error| match error.kind() {
                    io::ErrorKind::UnexpectedEof => Error::file_changed().at(offset),
                    _ => Error::unreadable(error),
                })
            }
        }
    }
}

impl Pipe {
    /// `offset` is never past what has been read: the engine reads forward or goes back.
    fn read(&mut self, offset: u64, length: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
        buffer.clear();
        if offset < self.position {
            self.kept.seek(SeekFrom::Start(offset))?;
            (&mut self.kept).take(length).read_to_end(buffer)?;
        }
        let known = buffer.len();
        if (known as u64) < length && offset + known as u64 != self.position {
            return Err(io::Error::other("a pipe can be read only once"));
        }
        (&mut self.reader).take(length - known as u64).read_to_end(buffer)?;
        if self.keep_all || self.position < KEPT_HEAD_BYTES {
            self.kept.seek(SeekFrom::End(0))?;
            self.kept.write_all(&buffer[known..])?;
        }
        self.position += (buffer.len() - known) as u64;
        Ok(())
    }
}
