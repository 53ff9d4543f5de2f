//! How many transactions go through a temporary file, by `binlog_cache_size`.

use binlogscope_log::{Bound, Host, Log};
use binlogscope_text::{Result, counted, format_bytes, format_count, format_share};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::model::{ModelSettings, ReplicationReport, ReplicationRequest, visit};
use crate::cached_bytes::{DEFAULT_CACHE_BYTES, cached_bytes};

/// The servers round the cache up to a multiple of this.
const BLOCK_BYTES: u64 = 8 << 10;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct CacheSettings {
    /// `binlog_cache_size`; 32 KiB unless given.
    pub cache_bytes: u64,
}

impl Default for CacheSettings {
    fn default() -> Self {
        Self { cache_bytes: DEFAULT_CACHE_BYTES }
    }
}

impl ModelSettings for CacheSettings {
    fn bounds(&self) -> Vec<Bound> {
        vec![Bound("settings.cacheBytes", self.cache_bytes as f64, 4096.0..=Bound::LARGEST)]
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CacheSpill {
    pub cache_bytes: u64,
    /// The transactions that outgrow it, as `Binlog_cache_disk_use` counts them, and their size.
    pub transactions: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CacheResult {
    /// The transactions that use the cache, as `Binlog_cache_use` counts them.
    pub transactions: u64,
    /// At the size of the settings.
    pub spill: CacheSpill,
    /// At that and at each power of two, up to the first that holds every transaction.
    pub curve: Vec<CacheSpill>,
}

pub async fn binlog_cache(
    log: &Log,
    host: &impl Host,
    request: &ReplicationRequest<CacheSettings>,
) -> Result<ReplicationReport<CacheResult>> {
    let (chosen, selection) = (request.settings.cache_bytes, log.select(&request.filter)?);
    let mut sizes: Vec<u64> = (BLOCK_BYTES.ilog2()..53).map(|power| 1 << power).collect();
    let place = sizes.binary_search(&chosen).unwrap_or_else(|place| {
        sizes.insert(place, chosen);
        place
    });
    let mut curve: Vec<_> =
        sizes.into_iter().map(|cache_bytes| CacheSpill { cache_bytes, ..CacheSpill::default() }).collect();
    let mut transactions = 0;
    visit(host, &selection, |id| {
        let Some(bytes) = cached_bytes(log, id) else { return };
        transactions += 1;
        for spill in
            curve.iter_mut().take_while(|spill| bytes > spill.cache_bytes.next_multiple_of(BLOCK_BYTES))
        {
            (spill.transactions, spill.bytes) = (spill.transactions + 1, spill.bytes + bytes);
        }
    })
    .await?;
    let enough = |share: u64| {
        curve.iter().position(|spill| spill.transactions * 100 <= transactions * share).unwrap_or(0)
    };
    let (for_most, for_all) = (enough(1), enough(0));

    let (spill, size) = (curve[place], |place: usize| format_bytes(curve[place].cache_bytes));
    let outgrow = format!(
        "With a cache of {}, {} of {} ({}) would go through a temporary file, with {}",
        size(place),
        format_count(spill.transactions),
        counted(transactions, "transaction"),
        format_share(spill.transactions, transactions),
        format_bytes(spill.bytes)
    );
    let answer = match spill.transactions {
        0 => format!("A cache of {} holds every transaction.", size(place)),
        _ if for_most <= place => format!("{outgrow}; that is too few to raise it for."),
        _ if for_most == for_all => format!("{outgrow}; {} would hold all.", size(for_all)),
        _ => format!("{outgrow}; {} would hold 99% of them, and {} all.", size(for_most), size(for_all)),
    };
    let assumptions = [
        "The cache holds a transaction's events before any compression. Each connection that writes has one of its own.",
        "Work that was rolled back is not in the log, and may have outgrown the cache too.",
        "Changes of non-transactional tables have another cache, binlog_stmt_cache_size, and are left out.",
    ];
    curve.truncate(for_all.max(place).max(1) + 1);
    let result = CacheResult { transactions, spill, curve };
    Ok(ReplicationReport::new(log, &selection, result, answer, assumptions.map(String::from).into()))
}
