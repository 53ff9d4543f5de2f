//! Prints transactions as they come: of a pipe that falls silent, and with `--follow` of files that grow.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use binlogscope_decode::ErrorKind;
use binlogscope_log::{Log, extend, find_statements};
use binlogscope_text::{Error, Result};

use crate::host::{NativeHost, Pause, signals};
use crate::input::{Input, Opened};
use crate::terminal::{complain, complain_of};

const POLL_EVERY: Duration = Duration::from_millis(100);
/// A program that unpacks or copies a whole log is never silent for so long, so that log is read as one.
const SILENCE: Duration = Duration::from_secs(1);

/// A file that has only just been made.
fn is_unwritten(code: &str) -> bool {
    [ErrorKind::Empty, ErrorKind::Truncated].map(ErrorKind::code).contains(&code)
}

/// Returns false if no more is to come. A transaction that is still being written is read again each time, so
/// the wait is at least as long as that has taken.
fn wait_for_more(opened: &mut Opened, follows: bool, spent: Duration) -> Result<bool> {
    if let Some(pipe) = opened.host.files.pipe(0) {
        let mut pipe = pipe.borrow_mut();
        return if pipe.has_ended { Ok(false) } else { pipe.resume().map(|()| true) };
    }
    let due = Instant::now() + spent.min(10 * SILENCE);
    while follows && (Instant::now() < due || !opened.host.files.refresh(&opened.log)?) {
        signals::check()?;
        std::thread::sleep(POLL_EVERY);
    }
    Ok(follows)
}

fn tell_pipe(host: &NativeHost, log: &Log) {
    // Until its first transaction, a log's start may be looked at again.
    let needed_from = if log.is_empty() { 0 } else { log.settled.position.offset };
    host.files.pipe(0).iter().for_each(|pipe| pipe.borrow_mut().needed_from = needed_from);
}

async fn open(input: &Input, mut host: NativeHost, follows: bool) -> Result<Opened> {
    loop {
        let read = input.read(&host, &|log| tell_pipe(&host, log)).await;
        match (read, host.files.pipe(0)) {
            (Err(error), Some(pipe)) if is_unwritten(&error.code) && !pipe.borrow().has_ended => {
                pipe.borrow_mut().resume()?
            }
            (Err(error), None) if follows && is_unwritten(&error.code) => {
                signals::check()?;
                std::thread::sleep(POLL_EVERY);
                host.files.measure_all();
            }
            (read, _) => return read.map(|(log, filter)| Opened { host, log, filter }),
        }
    }
}

fn tell_settled_problems(Opened { log, .. }: &Opened) {
    for (label, problems) in
        [("note", &log.notices[..log.settled.notices]), ("error", &log.problems[..log.settled.problems])]
    {
        problems
            .iter()
            .filter(|it| it.start_offset.is_some() || !is_unwritten(&it.code))
            .for_each(|it| complain_of(label, it));
    }
    log.gaps().for_each(|(_, gap)| complain_of("note", gap));
}

/// Calls `print` with a filter for each stretch of new transactions, until it returns false.
pub async fn answer_as_it_comes(
    input: &Input,
    follows: bool,
    reads_again: bool,
    mut print: impl AsyncFnMut(&Opened) -> Result<bool>,
) -> Result<ExitCode> {
    if follows && (input.filter.at.is_some() || input.filter.stop_position.is_some()) {
        return Err(Error::bad_request(
            "--follow has no use for --at and --stop-position",
            "Leave them out.",
        ));
    }
    let host = input.host(reads_again)?;
    if let Some(pipe) = host.files.pipe(0).filter(|_| input.files.len() == 1) {
        // Where a dump lies in time may only show at the end of the log.
        let is_whole_needed = !input.schema.is_empty() || input.filter.at.is_some();
        pipe.borrow_mut().pause = if follows {
            Some(Pause::Every(POLL_EVERY))
        } else {
            (!is_whole_needed).then_some(Pause::Silence(SILENCE))
        };
    }
    if follows {
        signals::catch();
        host.show_no_progress();
    }
    let (mut opened, mut spent) = (open(input, host, follows).await?, Duration::ZERO);
    loop {
        let is_partial = follows
            || opened.filter.from_transaction.is_some()
            || opened.host.files.pipe(0).is_some_and(|it| !it.borrow().has_ended);
        let goes_on = match print(&opened).await {
            // A column that these tables lack may be in those to come.
            Err(error) if error.code == Error::BAD_REQUEST && is_partial => {
                complain("note", &error);
                true
            }
            printed => printed?,
        };
        opened.host.flush()?;
        let known = opened.log.len();
        while opened.log.len() == known {
            if follows {
                tell_settled_problems(&opened);
            }
            if !goes_on || !wait_for_more(&mut opened, follows, spent)? {
                opened.filter.from_transaction = None;
                return if goes_on || !is_partial { opened.finish() } else { Ok(ExitCode::SUCCESS) };
            }
            let started = Instant::now();
            let extended = extend(&mut opened.log, &opened.host, &|log| tell_pipe(&opened.host, log)).await;
            let may_grow = opened.host.files.pipe(0).is_none_or(|pipe| !pipe.borrow().has_ended);
            extended
                .or_else(|error| if may_grow && is_unwritten(&error.code) { Ok(()) } else { Err(error) })?;
            spent = if opened.log.len() == known { started.elapsed() } else { Duration::ZERO };
        }
        opened.filter.from_transaction = Some(known);
        find_statements(&opened.log, &opened.host, &opened.filter).await?;
    }
}
