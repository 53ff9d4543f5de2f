//! Puts Parquet files into a folder, each whole or not at all.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::thread::{self, JoinHandle};

use binlogscope_parquet::{ParquetFile, ParquetWriter};
use binlogscope_text::{Error, Result};

#[derive(Default)]
struct Folder {
    path: PathBuf,
    writer: ParquetWriter,
    /// Each table's folder, with what the names of this run's files start with.
    folders: BTreeMap<PathBuf, String>,
    names: BTreeSet<OsString>,
    /// A file is encoded while the next one's batches are gathered.
    writing: Option<JoinHandle<io::Result<()>>>,
}

/// Takes the engine's batches as its output.
#[derive(Clone)]
pub struct ParquetFolder(Rc<RefCell<Folder>>);

fn write_file(file: ParquetFile, folder: &Path) -> io::Result<()> {
    let path = folder.join(&file.name);
    fs::create_dir_all(folder)?;
    // Spark and DuckDB pass over it under this name.
    let mut unfinished =
        tempfile::Builder::new().prefix(".incomplete-").make_in(folder, |path| File::create_new(path))?;
    file.write(unfinished.as_file_mut()).map_err(|error| io::Error::other(error.message.clone()))?;
    Ok(unfinished.persist(path).map(drop)?)
}

impl Folder {
    fn wait(&mut self) -> io::Result<()> {
        self.writing
            .take()
            .map_or(Ok(()), |thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
    }

    fn write(&mut self, file: ParquetFile) -> io::Result<()> {
        self.wait()?;
        let folder = self.path.join(&file.folder);
        self.folders.insert(folder.clone(), file.prefix.clone());
        self.names.insert(file.name.clone().into());
        // The next long value would be in memory beside it.
        if file.has_long_value() {
            return write_file(file, &folder);
        }
        self.writing = Some(thread::spawn(move || write_file(file, &folder)));
        Ok(())
    }

    /// An earlier run of the same request on the same log may have cut its files elsewhere.
    fn remove_earlier(&self) -> io::Result<()> {
        for (folder, prefix) in &self.folders {
            for entry in fs::read_dir(folder)? {
                let name = entry?.file_name();
                let is_own =
                    name.to_str().is_some_and(|name| name.starts_with(prefix) && name.ends_with(".parquet"));
                if is_own && !self.names.contains(&name) {
                    fs::remove_file(folder.join(name))?;
                }
            }
        }
        Ok(())
    }
}

impl ParquetFolder {
    pub fn new(path: PathBuf) -> Result<Self> {
        fs::create_dir_all(&path)
            .map_err(|error| Error::unwritable(error).in_file(&path.to_string_lossy()))?;
        Ok(Self(Rc::new(Folder { path, ..Folder::default() }.into())))
    }

    /// Writes the last files, and says how many there are in all.
    pub fn finish(&self) -> Result<usize> {
        let mut folder = self.0.borrow_mut();
        while let Some(file) = folder.writer.close_largest() {
            folder.write(file).map_err(Error::unwritable)?;
        }
        folder.wait().and_then(|()| folder.remove_earlier()).map_err(Error::unwritable)?;
        Ok(folder.names.len())
    }
}

impl Write for ParquetFolder {
    fn write(&mut self, batches: &[u8]) -> io::Result<usize> {
        let mut folder = self.0.borrow_mut();
        let files = folder.writer.push(batches).map_err(|error| io::Error::other(error.message.clone()))?;
        files.into_iter().try_for_each(|file| folder.write(file))?;
        Ok(batches.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
