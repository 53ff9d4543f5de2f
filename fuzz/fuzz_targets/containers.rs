//! An archive, a key file or an encrypted log: whatever opens can be read again, at any offset.
#![no_main]

use binlogscope_export::{ExportRequest, export};
use binlogscope_log::{FileRole, MemoryHost, open};

const ENCRYPTED: [(&[u8], &[u8]); 2] = [
    (
        include_bytes!("../../tests/fixtures/encrypted/mariadb-cbc.binlog"),
        include_bytes!("../../tests/fixtures/encrypted/mariadb-cbc.keyring"),
    ),
    (
        include_bytes!("../../tests/fixtures/encrypted/mysql80-plugin.binlog"),
        include_bytes!("../../tests/fixtures/encrypted/mysql80-plugin.keyring"),
    ),
];

/// A mutated header of a tar would else fail its checksum, and reach nothing.
fn with_tar_checksums(input: &[u8]) -> Vec<u8> {
    let mut bytes = input.to_vec();
    for block in bytes.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        block[148..156].fill(b' ');
        let sum = format!("{:06o}\0", block.iter().map(|&byte| u32::from(byte)).sum::<u32>());
        block[148..155].copy_from_slice(sum.as_bytes());
    }
    bytes
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let as_log = MemoryHost::new(with_tar_checksums(input)).with_chunk_bytes(input.len() % 1000 + 100);
    let as_log = ENCRYPTED.iter().fold(as_log, |host, it| host.with_role(FileRole::Keyring, "keys", it.1));
    let as_keys =
        MemoryHost::new(&ENCRYPTED[input.len() % 2].0[..1000]).with_role(FileRole::Keyring, "keys", input);
    for host in [as_log, as_keys] {
        if let Ok(log) = pollster::block_on(open(&host, None, &|_| ())) {
            let exported = pollster::block_on(export(&log, &host, &ExportRequest::default()));
            assert!(exported.err().is_none_or(|error| error.code != "fileChanged"));
        }
    }
});
