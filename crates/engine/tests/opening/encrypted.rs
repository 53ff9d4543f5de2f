//! The keys among the fixtures were made for these logs, and protect nothing.

use binlogscope_export::{ExportFormat, ExportRequest, export, write_plain_copy};
use binlogscope_log::{FileRole, MemoryHost};
use binlogscope_text::Error;
use pollster::block_on;
use serde_json::json;

use crate::{codes, fixture, open, server_answers, transactions};

const LOGS: [&str; 7] = [
    "mysql80-plugin",
    "mysql84-component-rotated",
    "mysql96-component-zstd",
    "mariadb-cbc",
    "mariadb-ctr-no-checksum",
    "mariadb-cbc-filekey",
    "mariadb118-ctr",
];

fn file(name: &str, ending: &str) -> Vec<u8> {
    fixture(&format!("encrypted/{name}.{ending}"))
}

fn with_keys(log: Vec<u8>, keys: Vec<u8>) -> MemoryHost {
    let passphrase = file("mariadb-cbc-filekey", "passphrase");
    MemoryHost::new(log).with_role(FileRole::Keyring, "keys", keys).with_role(
        FileRole::Passphrase,
        "passphrase",
        passphrase,
    )
}

fn host(name: &str) -> MemoryHost {
    with_keys(file(name, "binlog"), file(name, "keyring"))
}

fn refusal(host: &MemoryHost) -> Error {
    block_on(binlogscope_log::open(host, None, &|_| ())).err().unwrap()
}

fn exported(host: &MemoryHost, format: ExportFormat) -> (Vec<u8>, Vec<String>) {
    let report =
        block_on(export(&open(host), host, &ExportRequest { format, ..Default::default() })).unwrap();
    (host.take_written(), report.warnings)
}

#[test]
fn transactions_are_where_the_server_says_however_the_file_is_cut() {
    for (name, chunk_bytes) in
        LOGS.into_iter().flat_map(|name| [1, 37, 700, 1 << 20].map(|bytes| (name, bytes)))
    {
        let log = open(&host(name).with_chunk_bytes(chunk_bytes));
        let ours: Vec<_> =
            transactions(&log).iter().map(|it| json!([it.offset, it.bytes, it.gtid, it.rows])).collect();
        let answers = server_answers(&format!("encrypted/{name}"));
        let theirs = answers["transactions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["offset"], it["bytes"], it["gtid"], it["rows"]]));
        assert_eq!((ours, codes(&log.problems)), (theirs.collect(), vec![]), "{name}");
    }
}

#[test]
fn copies_and_exports_equal_those_of_the_servers_plain_copy() {
    for (name, plain) in [("mariadb-cbc", "mariadb-raw-copy"), ("mariadb118-ctr", "mariadb118-raw-copy")] {
        let (host, plain) = (host(name).with_chunk_bytes(333), file(plain, "binlog"));
        block_on(write_plain_copy(&open(&host), &host)).unwrap();
        assert!(host.take_written() == plain);
        for format in [ExportFormat::RowsJson, ExportFormat::Binlog] {
            let (bytes, warnings) = exported(&host, format);
            assert!(bytes == exported(&MemoryHost::new(plain.clone()), format).0);
            assert!(warnings.last().unwrap().contains("this export is plain"));
        }
    }
}

#[test]
fn a_missing_or_wrong_key_is_never_damage() {
    for name in LOGS {
        assert_eq!(refusal(&MemoryHost::new(file(name, "binlog"))).code, "encrypted");
        for other in LOGS.into_iter().filter(|&other| other != name) {
            let error = refusal(&with_keys(file(name, "binlog"), file(other, "keyring")));
            let has_the_id = name.starts_with("mariadb") && other.starts_with("mariadb");
            assert_eq!(error.code, if has_the_id { "wrongKey" } else { "missingKey" }, "{name} with {other}");
            assert!(name.starts_with("mariadb") || error.message.contains("MySQLReplicationKey_"));
        }
    }
    let mut log = file("mysql80-plugin", "binlog");
    log[80] ^= 1;
    assert_eq!(refusal(&with_keys(log, file("mysql80-plugin", "keyring"))).code, "wrongKey");

    let locked = || {
        MemoryHost::new(file("mariadb-cbc-filekey", "binlog"))
            .with_file("keys.enc", file("mariadb-cbc-filekey", "keyring"))
    };
    assert_eq!(refusal(&locked()).code, "needsPassphrase");
    assert_eq!(refusal(&locked().with_role(FileRole::Passphrase, "typed", "guess")).code, "wrongPassphrase");
    let padded = [file("mariadb-cbc-filekey", "passphrase").trim_ascii_end(), b" \r\n \r\n"].concat();
    assert!(!open(&locked().with_role(FileRole::Passphrase, "saved", padded)).is_empty());
}

#[test]
fn a_cut_key_file_opens_the_log_whole_or_is_refused_without_quoting_it() {
    for name in ["mysql80-plugin", "mysql84-component-rotated", "mariadb-cbc"] {
        let (keys, count) = (file(name, "keyring"), open(&host(name)).len());
        for length in (0..keys.len()).step_by(3) {
            match block_on(binlogscope_log::open(
                &with_keys(file(name, "binlog"), keys[..length].into()),
                None,
                &|_| (),
            )) {
                Ok(log) => assert_eq!(log.len(), count),
                Err(error) => {
                    assert!(["badKeyring", "missingKey", "wrongKey"].contains(&&*error.code), "{error}");
                    assert!(
                        !error
                            .message
                            .split(|it: char| !it.is_ascii_hexdigit())
                            .any(|digits| digits.len() > 12)
                    );
                }
            }
        }
    }
}

#[test]
fn a_key_file_is_read_as_editors_save_it_and_is_found_among_the_logs() {
    for name in ["mysql84-component-rotated", "mariadb-cbc"] {
        let text =
            format!("\u{FEFF}{}\n", String::from_utf8(file(name, "keyring")).unwrap()).replace('\n', "\r\n");
        for keys in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let log = open(&MemoryHost::new(file(name, "binlog")).with_file("keys.txt", keys));
            assert_eq!((log.len(), codes(&log.problems)), (open(&host(name)).len(), vec![]));
        }
    }
}

#[test]
fn damage_costs_an_encrypted_log_no_more_than_a_plain_one() {
    let whole = transactions(&open(&host("mariadb-cbc")));
    for (place, chunk_bytes) in [(9, 100), (2, 1 << 20), (70, 51)] {
        let mut bytes = file("mariadb-cbc", "binlog");
        bytes[whole[5].offset as usize + place] ^= 0x55;
        let host = with_keys(bytes, file("mariadb-cbc", "keyring")).with_chunk_bytes(chunk_bytes);
        let offsets: Vec<_> = transactions(&open(&host)).iter().map(|it| it.offset).collect();
        assert_eq!(offsets, Vec::from_iter(whole.iter().filter(|it| it.id != 5).map(|it| it.offset)));
        assert!(!exported(&host, ExportFormat::RowsJson).0.is_empty());
    }
}
