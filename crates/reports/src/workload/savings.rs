//! What settings of the server would save on this log, and what they would cost.

use binlogscope_log::{Log, Totals};

use super::report::Saving;

/// `images` is what MINIMAL and NOBLOB would save.
pub(super) fn savings(
    log: &Log,
    totals: &Totals,
    images: [u64; 2],
    compression: i64,
    guesses_keys: bool,
) -> Vec<Saving> {
    let keys = if guesses_keys { " Where a key is not known, it is the first column." } else { "" };
    let image = |value: &str, saved: u64, cost: &str, assumption: &str| Saving {
        setting: format!("binlog_row_image={value}"),
        saved_bytes: saved as i64,
        of_bytes: totals.uncompressed_bytes,
        cost: cost.into(),
        assumption: format!("{assumption}{keys}"),
    };
    let (setting, method) = match log.files.last().is_some_and(|file| file.format().is_mariadb()) {
        true => ("log_bin_compress=ON", "zlib, for events of 256 bytes or more"),
        false => ("binlog_transaction_compression=ON", "zstd at level 3"),
    };
    vec![
        image(
            "MINIMAL",
            images[0],
            "No undo or repair, since old values are not logged. CDC readers get only keys and new values.",
            "Updates set only the columns that they change, and inserts set all.",
        ),
        image(
            "NOBLOB",
            images[1],
            "Old TEXT and BLOB values cannot be restored, so neither can deleted rows. CDC readers get rows without them.",
            "Updates set only the TEXT and BLOB columns that they change, and inserts set all.",
        ),
        Saving {
            setting: setting.into(),
            saved_bytes: compression,
            of_bytes: totals.bytes,
            cost: "CPU time at each commit. Undo and repair work as before, but every CDC reader must be able to inflate it.".into(),
            assumption: format!("From a sample of the log, compressed with {method}."),
        },
    ]
}
