//! The engine's host in a process: files, threads, standard output and a progress bar.

mod file;
mod pipe;
pub mod signals;
mod spill;
mod threads;

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

use binlogscope_log::{Clock, Host, SourceFile, Task, WorkerPlan};
use binlogscope_text::{Error, Result, write_json};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tempfile::TempPath;

use spill::Spill;
use threads::Threads;

pub use file::Files;
pub use pipe::Pause;

/// A shorter wait is over before a bar could be read.
const BAR_AFTER_SECONDS: f64 = 0.25;

pub struct NativeHost {
    pub files: Files,
    workers: Option<u32>,
    output: RefCell<BufWriter<Box<dyn Write>>>,
    /// The file that output goes to, and the name that it gets once it is complete.
    unfinished: RefCell<Option<(TempPath, PathBuf)>>,
    to_terminal: Cell<bool>,
    /// Set once output has gone to the terminal that a bar would be drawn on.
    bar_is_in_the_way: Cell<bool>,
    bar: RefCell<Option<ProgressBar>>,
    spill: RefCell<Spill>,
    closed_pipe: RefCell<Error>,
}

fn seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

fn buffered(output: impl Write + 'static) -> BufWriter<Box<dyn Write>> {
    BufWriter::with_capacity(64 << 10, Box::new(output))
}

impl NativeHost {
    pub fn new(files: Files, workers: Option<u32>) -> Self {
        Self {
            files,
            workers,
            output: buffered(io::stdout().lock()).into(),
            unfinished: None.into(),
            to_terminal: io::stdout().is_terminal().into(),
            bar_is_in_the_way: false.into(),
            bar: None.into(),
            spill: RefCell::default(),
            closed_pipe: Error::cancelled().into(),
        }
    }

    /// A closed pipe ends the command quietly, unless there is this to tell.
    pub fn end_closed_pipe_with(&self, error: Error) {
        self.closed_pipe.replace(error);
    }

    fn output_failed(&self, error: io::Error) -> Error {
        if error.kind() == io::ErrorKind::BrokenPipe {
            self.closed_pipe.borrow().clone()
        } else {
            Error::unwritable(error)
        }
    }

    /// Sends further output to a new file, which appears at [`finish`](Self::finish). One that exists is left alone.
    pub fn redirect(&self, path: &Path) -> Result<()> {
        self.flush()?;
        let name = path.to_string_lossy();
        if path.symlink_metadata().is_ok() {
            return Err(Error::bad_request("the file exists", "Remove it, or name another.").in_file(&name));
        }
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let file =
            tempfile::Builder::new().prefix("incomplete-").make_in(folder, |path| File::create_new(path));
        let (file, unfinished) = file.map_err(|error| Error::unwritable(error).in_file(&name))?.into_parts();
        self.unfinished.replace(Some((unfinished, path.into())));
        self.send_output_to(file);
        Ok(())
    }

    /// No write is split on its way there.
    pub fn send_output_to(&self, receiver: impl Write + 'static) {
        self.output.replace(buffered(receiver));
        self.to_terminal.set(false);
    }

    /// Ends the output, which is complete.
    pub fn finish(&self) -> Result<()> {
        self.flush()?;
        let Some((unfinished, path)) = self.unfinished.take() else { return Ok(()) };
        let named = File::open(&unfinished)
            .and_then(|file| file.sync_all())
            .and_then(|()| Ok(unfinished.persist_noclobber(&path)?));
        named.map_err(|error| Error::unwritable(error).in_file(&path.to_string_lossy()))
    }

    /// On a terminal, control and bidi characters are spelled out, but for line breaks and tabs.
    pub fn print(&self, text: impl AsRef<[u8]>) -> Result<()> {
        let mut output = self.output.borrow_mut();
        if !self.to_terminal.get() {
            return output.write_all(text.as_ref()).map_err(|error| self.output_failed(error));
        }
        self.bar_is_in_the_way.set(true);
        self.hide_progress();
        output
            .write_all(crate::terminal::inert_lines(&String::from_utf8_lossy(text.as_ref())).as_bytes())
            .map_err(|error| self.output_failed(error))
    }

    /// Prints one line of JSON.
    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        let mut line = Vec::new();
        write_json(value, &mut line);
        line.push(b'\n');
        self.print(line)
    }

    pub fn flush(&self) -> Result<()> {
        self.hide_progress();
        self.output.borrow_mut().flush().map_err(|error| self.output_failed(error))
    }

    pub fn show_no_progress(&self) {
        self.bar_is_in_the_way.set(true);
    }

    pub fn hide_progress(&self) {
        self.bar.take();
    }
}

impl Host for NativeHost {
    type Pool<T: Task> = Threads<T>;

    fn files(&self) -> &[SourceFile] {
        &self.files.all
    }

    async fn read(&self, file: usize, offset: u64, length: usize, buffer: &mut Vec<u8>) -> Result<()> {
        self.files.read(file, offset, length, buffer)
    }

    fn keep(&self, file: usize) -> Result<()> {
        self.files.pipe(file).map_or(Ok(()), |pipe| pipe.borrow_mut().keep())
    }

    fn cores(&self) -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    fn reading_takes_a_core(&self) -> bool {
        false
    }

    fn workers(&self) -> Option<usize> {
        self.workers.map(|count| count as usize)
    }

    fn pool<T: Task>(&self, plan: &WorkerPlan<T>, count: usize) -> Threads<T> {
        Threads::start(plan, count, seconds)
    }

    async fn progress(&self, done: u64, total: u64) -> Result<()> {
        signals::check()?;
        if total == 0 || self.bar_is_in_the_way.get() || seconds() < BAR_AFTER_SECONDS {
            return Ok(());
        }
        // indicatif draws nothing unless standard error is a terminal.
        let new_bar = || {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
        };
        let mut bar = self.bar.borrow_mut();
        bar.take_if(|bar| bar.length() != Some(total));
        bar.get_or_insert_with(new_bar).set_position(done);
        Ok(())
    }

    async fn write(&self, bytes: &[u8]) -> Result<()> {
        self.print(bytes)
    }

    async fn spill(&self, bytes: &[u8]) -> Result<usize> {
        self.spill.borrow_mut().put(bytes).map_err(Error::unwritable)
    }

    async fn unspill(&self, block: usize) -> Result<Vec<u8>> {
        self.spill.borrow_mut().take(block).map_err(Error::unwritable)
    }

    fn clock(&self) -> Clock {
        seconds
    }
}
