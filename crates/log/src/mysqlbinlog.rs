//! Command lines of `mysqlbinlog`, for a POSIX shell.

use crate::file::{Ending, LogFile};
use crate::source::Wrapper;

/// What writes a plain copy of a file to standard output, unless the file is one.
fn unpacking(file: &LogFile) -> Option<String> {
    let (stored, mut steps) = (path(file.path_or_name()), Vec::new());
    steps.extend(file.member.as_ref().map(|member| match member.is_zip {
        true => format!(
            "unzip -p {stored} {}",
            word(&member.path.replace('[', "[[]").replacen(
                '-',
                "[-]",
                usize::from(member.path.starts_with('-'))
            ))
        ),
        false => format!("tar -xOf {} -- {}", word(&local(file.path_or_name())), word(&member.path)),
    }));
    let wrapper = file.member.as_ref().map_or(file.stack.wrapper(), |member| member.wrapper);
    steps
        .extend(wrapper.map(|wrapper| if wrapper == Wrapper::Gzip { "gzip -dc" } else { "zstd -dc" }.into()));
    steps.extend(file.stack.is_encrypted().then(|| "binlogscope decrypt - --keyring KEYRING".into()));
    if file.member.is_none() {
        *steps.first_mut()? += &format!(" < {stored}");
    }
    Some(steps.join(" | "))
}

/// GNU tar takes what comes before a colon for another machine, unless there is a slash.
fn local(name: &str) -> String {
    format!("{}{name}", if name.starts_with('/') { "" } else { "./" })
}

/// Reads these files, after making plain copies of those that need one.
#[cold]
pub fn command(files: &[LogFile], options: &[String]) -> String {
    let unwrapping = files
        .iter()
        .filter_map(|file| Some(format!("{} > {} && ", unpacking(file)?, path(&unwrapped_name(file)))));
    let options = options.iter().map(|option| word(option));
    let arguments: Vec<_> = options.chain(files.iter().map(|file| path(&unwrapped_name(file)))).collect();
    format!("{}{} {}", unwrapping.collect::<String>(), program(files), arguments.join(" "))
}

fn program(files: &[LogFile]) -> &'static str {
    let is_mariadb = files.last().is_some_and(|file| file.format().is_mariadb());
    if is_mariadb { "mariadb-binlog" } else { "mysqlbinlog" }
}

/// Copies from the server, into the current folder, the logs that have what came after these files.
#[cold]
pub fn fetch_command(files: &[LogFile]) -> String {
    let next = files.last().map_or("", |file| match &file.ending {
        Ending::Rotate(next) => next,
        _ => file.name.trim_end_matches(".gz").trim_end_matches(".zst"),
    });
    let options = "--read-from-remote-server --raw --to-last-log --host=HOST --user=USER --password";
    format!("{} {options} {}", program(files), path(next.rsplit('/').next().unwrap_or(next)))
}

/// The suffix is added, not the old one removed, so that no binlog beside the file is overwritten.
fn unwrapped_name(file: &LogFile) -> String {
    let number = file.member.as_ref().map_or(String::new(), |member| format!(".{}", member.number));
    format!("{}{number}{}", file.path_or_name(), if file.stack.is_plain() { "" } else { ".unpacked" })
}

/// A file's name as one argument that is not an option.
fn path(name: &str) -> String {
    word(&format!("{}{name}", if name.starts_with('-') { "./" } else { "" }))
}

/// The text as one argument.
pub fn word(text: &str) -> String {
    let is_plain = |(at, byte): (usize, u8)| {
        // zsh expands a leading equals sign.
        byte.is_ascii_alphanumeric() || b"_-./:,".contains(&byte) || (byte == b'=' && at > 0)
    };
    if text.bytes().enumerate().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

#[test]
fn a_file_name_stays_one_argument() {
    let words = ["logs/binlog.000001", "-x", "=ls", "it's $(here).1"].map(path);
    assert_eq!(words, ["logs/binlog.000001", "./-x", "'=ls'", r"'it'\''s $(here).1'"]);
}
