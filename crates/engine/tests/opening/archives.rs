//! Archives as the system's own tar and Python's zipfile write them.

use std::process::Command;

use binlogscope_export::{ExportRequest, export};
use binlogscope_log::{Filter, MemoryHost};
use pollster::block_on;

use crate::files::{gzip, zstd};
use crate::{codes, fixture, host_of, open, path, set, transactions};

/// What a shell command prints in a folder that has `data`, a server's data folder.
fn made_by(command: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let fill = format!(
        "mkdir data && cp {}/* data && cd data && head -c 65536 /dev/zero > '#ib_16384_0.dblwr' && echo x > aria_log.00000001 && \
         echo x > auto.cnf && echo x > ._binlog.000001 && echo x > binlog.000001.idx && ls binlog.00000? > binlog.index && cd ..",
        path("sets/mysql84-xa")
    );
    let output = Command::new("sh")
        .args(["-c", &format!("{fill} && {command}")])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

const ZIP: &str = "python3 -m zipfile -c a.zip data && cat a.zip";

fn rows(host: &MemoryHost, filter: Filter) -> Vec<u8> {
    block_on(export(&open(host), host, &ExportRequest { filter, ..Default::default() })).unwrap();
    host.take_written()
}

#[test]
fn an_archive_of_a_data_folder_reads_as_its_logs() {
    let plain = host_of(&set("mysql84-xa"));
    let long = "d".repeat(120);
    let tar = made_by("tar -cf - data/binlog.000003 data/binlog.000001 data/binlog.000002 data/a* data/#*");
    for archive in [
        gzip(&tar),
        zstd(&tar),
        tar,
        made_by(&format!("mv data {long} && tar --format=pax -cf - {long}")),
        made_by(&format!("mv data {long} && tar -cf - {long}")),
        made_by(ZIP),
        made_by("tar -czf - data/binlog.000001 && tar -czf - data/binlog.00000[23]"),
        made_by("md5sum data/binlog.000001 > data/binlog.000001.md5 && tar -cf - data"),
    ] {
        let host = MemoryHost::default().with_file("backup", archive).with_chunk_bytes(900);
        let log = open(&host);
        assert_eq!((transactions(&log), codes(&log.problems)), (transactions(&open(&plain)), vec![]));
        assert!(codes(&log.notices).iter().all(|&code| code == "notABinlog"));
        assert!(rows(&host, Filter::default()) == rows(&plain, Filter::default()));
    }
    let inner = MemoryHost::new(made_by("gzip data/binlog.00000[12] && tar -czf - data"));
    assert_eq!(open(&inner).len(), open(&plain).len());
}

#[test]
fn a_cut_archive_is_never_taken_for_a_whole_one() {
    let tar = made_by("tar -cf - data/binlog.00000?");
    let end = tar.iter().rposition(|&byte| byte != 0).unwrap();
    let zip = made_by(ZIP);
    for (archive, end) in [(gzip(&tar), gzip(&tar).len()), (tar, end), (zip.clone(), zip.len())] {
        for length in (520..end).step_by(101) {
            let opened = block_on(binlogscope_log::open(&MemoryHost::new(&archive[..length]), None, &|_| ()));
            let problems = opened.map_or_else(|error| vec![error.into()], |log| log.problems);
            assert!(
                codes(&problems).iter().any(|code| ["badArchive", "badWrapper"].contains(code)),
                "{length}: {problems:?}"
            );
        }
    }
}

#[test]
fn what_is_not_read_is_named() {
    let refusal =
        |bytes| block_on(binlogscope_log::open(&MemoryHost::new(bytes), None, &|_| ())).err().unwrap();
    assert!(
        refusal(made_by("tar -cf inner.tar data && tar -cf - inner.tar"))
            .message
            .contains("inside an archive")
    );
    // A frame that asks for a window of 2 GiB.
    assert!(
        refusal(b"\x28\xB5\x2F\xFD\x00\xA8\x21\x00\x00\xFEbin".to_vec()).message.contains("limit of 128 MiB")
    );
}

#[test]
fn the_whole_one_of_two_copies_counts() {
    let plain = fixture("mysql84-concurrent.binlog");
    let (half, count) = (&plain[..plain.len() / 2], open(&MemoryHost::new(plain.clone())).len());
    for copies in [[half.to_vec(), gzip(&plain)], [gzip(half), plain.clone()], [zstd(half), gzip(&plain)]] {
        let log = open(&host_of(&copies.map(|bytes| (format!("{} bytes", bytes.len()), bytes))));
        assert_eq!(
            (log.len(), codes(&log.problems), codes(&log.notices)),
            (count, vec![], vec!["duplicateFile"])
        );
    }
}

#[test]
fn a_late_transaction_is_read_from_a_restart_point() {
    let plain = fixture("mysql84-concurrent.binlog");
    let first = open(&MemoryHost::new(plain.clone()));
    let (start, end) = (first.record(0).start.offset as usize, first.end(first.len() - 1).offset as usize);
    let long = [&plain[..start], &plain[start..end].repeat((14 << 20) / (end - start))].concat();
    for mut wrapped in [gzip(&long), long.chunks(1 << 20).flat_map(zstd).collect()] {
        let log = open(&MemoryHost::new(wrapped.clone()));
        let request = |id| ExportRequest {
            filter: Filter { transaction: Some(id), ..Filter::default() },
            ..Default::default()
        };
        let read = |bytes: &[u8], id| {
            let host = MemoryHost::new(bytes);
            block_on(export(&log, &host, &request(id))).map(|_| host.take_written())
        };
        let last = read(&wrapped, log.len() - 1).unwrap();
        read(&wrapped, 0).unwrap();
        // Nothing can now be read from the start.
        let third = wrapped.len() / 3;
        wrapped[..third].fill(0xFF);
        assert!(read(&wrapped, log.len() - 1).unwrap() == last);
    }
}

#[test]
fn a_log_that_cannot_be_read_is_never_passed_over() {
    for spoil in [
        "ln -sf ../elsewhere binlog.000003",
        "printf Salted__12345678 | cat - binlog.000003 > binlog.000003.enc && rm binlog.000003",
        "gzip binlog.000003 && gzip -f binlog.000003.gz",
    ] {
        let log = open(&MemoryHost::new(made_by(&format!("(cd data && {spoil}) && tar -cf - data"))));
        let named: Vec<_> = log.problems.iter().filter_map(|problem| problem.file.as_deref()).collect();
        assert!(matches!(named[..], [name] if name.starts_with("binlog.000003")), "{spoil}: {named:?}");
    }
}

#[test]
fn a_cut_copy_is_told_for_one_if_it_ends_in_zeros_or_in_ciphertext() {
    for (name, zeros) in [("mysql84-boundaries", 900), ("encrypted/mariadb-cbc", 0)] {
        let whole = fixture(&format!("{name}.binlog"));
        let half = [&whole[..whole.len().min(12_288 + 999) - 999], &vec![0; zeros]].concat();
        let keys = fixture("encrypted/mariadb-cbc.keyring");
        let host = host_of(&[("a".into(), half), ("b".into(), gzip(&whole))]);
        let log = open(&host.with_role(binlogscope_log::FileRole::Keyring, "keys", keys));
        assert_eq!((codes(&log.problems), codes(&log.notices)), (vec![], vec!["duplicateFile"]), "{name}");
    }
}
