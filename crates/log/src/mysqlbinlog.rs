//! Command lines of `mysqlbinlog`, for a POSIX shell.

use crate::file::LogFile;
use crate::source::Wrapper;

/// Reads these files, after unpacking those that are compressed.
pub fn command(files: &[LogFile], options: &[String]) -> String {
    let is_mariadb = files.last().is_some_and(|file| file.format().is_mariadb());
    let program = if is_mariadb { "mariadb-binlog" } else { "mysqlbinlog" };
    let unwrapping = files.iter().filter_map(|file| {
        let program = if file.wrapper? == Wrapper::Gzip { "gzip" } else { "zstd" };
        Some(format!("{program} -dc < {} > {} && ", path(file.path_or_name()), path(&unwrapped_name(file))))
    });
    let options = options.iter().map(|option| word(option));
    let arguments: Vec<_> = options.chain(files.iter().map(|file| path(&unwrapped_name(file)))).collect();
    format!("{}{program} {}", unwrapping.collect::<String>(), arguments.join(" "))
}

/// The suffix is added, not the old one removed, so that no binlog beside the file is overwritten.
fn unwrapped_name(file: &LogFile) -> String {
    format!("{}{}", file.path_or_name(), if file.wrapper.is_some() { ".unpacked" } else { "" })
}

/// A file's name as one argument that is not an option.
fn path(name: &str) -> String {
    word(&format!("{}{name}", if name.starts_with('-') { "./" } else { "" }))
}

fn word(text: &str) -> String {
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
