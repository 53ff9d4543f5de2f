//! Standard input that is an archive, or that comes slowly.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures");
const PROGRAM: &str = env!("CARGO_BIN_EXE_binlogscope");

/// `$0` is the command.
fn shell(script: &str) -> Output {
    Command::new("sh").args(["-c", script, PROGRAM]).current_dir(FIXTURES).output().unwrap()
}

#[test]
fn a_tar_on_standard_input_reads_as_its_folder() {
    let folder = shell(r#""$0" transactions --json sets/mysql84-xa"#);
    let piped = shell(r#"tar -czf - sets/mysql84-xa | "$0" transactions --json -"#);
    assert!(piped.status.success() && !piped.stdout.is_empty(), "{piped:?}");
    assert_eq!(String::from_utf8(piped.stdout), String::from_utf8(folder.stdout));
}

#[test]
fn a_pipe_is_answered_before_it_is_closed() {
    let log = std::fs::read(format!("{FIXTURES}/mysql84-concurrent.binlog")).unwrap();
    for command in ["transactions", "rows"] {
        let mut child = Command::new(PROGRAM)
            .args([command, "-", "--json"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut input, rest) = (child.stdin.take().unwrap(), log[5000..].to_vec());
        input.write_all(&log[..5000]).unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.next().unwrap().unwrap();
        std::thread::spawn(move || input.write_all(&rest));
        let of_file = shell(&format!(r#""$0" {command} --json mysql84-concurrent.binlog"#));
        assert_eq!(1 + lines.count(), of_file.stdout.lines().count());
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_temporary_folder_that_takes_nothing_is_not_blamed_on_the_input() {
    // A short input stays in memory.
    let output = shell(
        r#"head -c 30000000 /dev/zero | cat mysql84-concurrent.binlog - | TMPDIR=/nonexistent "$0" workload -"#,
    );
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("temporary") && !message.contains("cannot be read"), "{message}");
}
