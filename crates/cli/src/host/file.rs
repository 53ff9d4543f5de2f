//! The files and pipes that the command reads.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use binlogscope_log::{FileRole, Log, SourceFile};
use binlogscope_text::{Error, Result};

use super::pipe::Pipe;

enum Origin {
    /// Opened only while it is read, since a folder may hold more files than a process may have open.
    Path(PathBuf),
    Pipe(RefCell<Pipe>),
}

#[derive(Default)]
pub struct Files {
    pub all: Vec<SourceFile>,
    origins: Vec<Origin>,
    /// The first of those that were found after opening.
    first_later: Option<usize>,
}

fn size_of(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
}

impl Files {
    fn add_file(&mut self, path: PathBuf, bytes: u64, role: FileRole, incidental: bool) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.all.push(SourceFile { name, bytes: Some(bytes), incidental, role });
        self.origins.push(Origin::Path(path));
    }

    fn add_pipe(&mut self, name: &str, pipe: Pipe, role: FileRole) {
        self.all.push(SourceFile { name: name.into(), role, ..SourceFile::default() });
        self.origins.push(Origin::Pipe(pipe.into()));
    }

    /// Adds the file at `path`, or those directly in it.
    pub fn add(&mut self, path: &Path, role: FileRole) -> Result<()> {
        self.try_add(path, role).map_err(|error| Error::unreadable(error).in_file(&path.to_string_lossy()))
    }

    fn try_add(&mut self, path: &Path, role: FileRole) -> io::Result<()> {
        if path == Path::new("-") {
            self.add_pipe("standard input", Pipe::new(io::stdin()), role);
        } else if let Some(bytes) = size_of(path) {
            self.add_file(path.into(), bytes, role, false);
        } else if !fs::metadata(path)?.is_dir() || matches!(role, FileRole::Keyring | FileRole::Passphrase) {
            self.add_pipe(&path.to_string_lossy(), Pipe::new(File::open(path)?), role);
        } else {
            let mut paths =
                fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            paths.sort();
            for (bytes, path) in paths.into_iter().filter_map(|path| Some((size_of(&path)?, path))) {
                self.add_file(path, bytes, role, true);
            }
        }
        Ok(())
    }

    /// Where a file is, unless it is a pipe.
    pub fn path(&self, file: usize) -> Option<&Path> {
        if let Origin::Path(path) = &self.origins[file] { Some(path) } else { None }
    }

    pub fn pipe(&self, file: usize) -> Option<&RefCell<Pipe>> {
        if let Origin::Pipe(pipe) = self.origins.get(file)? { Some(pipe) } else { None }
    }

    pub fn keep_pipes(&self) -> Result<()> {
        (0..self.all.len()).filter_map(|file| self.pipe(file)).try_for_each(|pipe| pipe.borrow_mut().keep())
    }

    /// Finds the files that follow the log's last, and how long that has become. Returns whether anything is new.
    pub fn refresh(&mut self, log: &Log) -> Result<bool> {
        let Some(last) = log.files.last() else { return Ok(false) };
        let (before, first_later) = (self.all.clone(), *self.first_later.get_or_insert(self.all.len()));
        let folder =
            self.path(last.stack.file).and_then(Path::parent).map(Path::to_owned).unwrap_or_default();
        // The next first: once it exists, the one before it has all its bytes.
        for path in last.next_names().map(|name| folder.join(name)) {
            let Some(bytes) = size_of(&path) else { break };
            if !(0..self.all.len()).any(|file| self.path(file) == Some(&path)) {
                self.add_file(path, bytes, FileRole::Log, false);
            }
        }
        let has_new_files = self.all.len() > before.len();
        for file in 0..self.all.len() {
            let is_read = log.files.iter().any(|read| read.stack.file == file);
            let is_to_come = !is_read
                && (file >= first_later || last.next_names().next().as_ref() == Some(&self.all[file].name));
            // A rotation of the master key rewrites the key file.
            if file == last.stack.file || is_to_come || (has_new_files && !is_read) {
                self.all[file].bytes = self.path(file).and_then(size_of).or(self.all[file].bytes);
            }
        }
        if self.all == before && self.path(last.stack.file).is_some_and(|path| size_of(path).is_none()) {
            let remedy = "If the server's logs were reset, follow its new file.";
            return Err(Error::new("fileChanged", "the file is gone, and none follows it", remedy)
                .in_file(&last.name));
        }
        Ok(self.all != before)
    }

    pub fn measure_all(&mut self) {
        for file in 0..self.all.len() {
            self.all[file].bytes = self.path(file).and_then(size_of).or(self.all[file].bytes);
        }
    }

    /// A file that grows is read up to the length that it had when that was last looked at.
    pub fn read(&self, file: usize, offset: u64, length: usize, buffer: &mut Vec<u8>) -> Result<()> {
        let path = match &self.origins[file] {
            Origin::Pipe(pipe) => return pipe.borrow_mut().read(offset, length, buffer),
            Origin::Path(path) => path,
        };
        buffer
            .resize(self.all[file].bytes.unwrap_or(0).saturating_sub(offset).min(length as u64) as usize, 0);
        let read = File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(if buffer.is_empty() { 0 } else { offset }))?;
            file.read_exact(buffer)
        });
        read.map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Error::file_changed().at(offset),
            _ => Error::unreadable(error),
        })
    }
}
