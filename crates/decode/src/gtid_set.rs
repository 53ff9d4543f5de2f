use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::{Error, ErrorKind};
use crate::gtid::{Gtid, GtidSource, Tag};

/// A set of GTIDs.
///
/// MySQL's are written as in `gtid_executed`. MariaDB has no notation for sets, so a run of its GTIDs is
/// written `0-1-96..395`, and `0-1-96` is that one GTID.
///
/// ```
/// use binlogscope_decode::GtidSet;
///
/// let set: GtidSet = "3E11FA47-71CA-11E1-9E33-C80AA9429562:1-3:4:9,\n0-1-7..9".parse()?;
/// assert_eq!(set.to_string(), "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-4:9,0-1-7..9");
/// # Ok::<(), binlogscope_decode::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GtidSet {
    /// The last number of each run, by its source and first number. Runs neither overlap nor touch.
    runs: BTreeMap<(GtidSource, u64), u64>,
}

impl GtidSet {
    /// Whether the set has no GTID.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// How many GTIDs the set has.
    pub fn count(&self) -> u64 {
        self.runs().fold(0, |sum, (_, run)| sum.saturating_add(run.end() - run.start()).saturating_add(1))
    }

    /// The runs of consecutive GTIDs, in order.
    pub fn runs(&self) -> impl Iterator<Item = (GtidSource, RangeInclusive<u64>)> + '_ {
        self.runs.iter().map(|(&(source, first), &last)| (source, first..=last))
    }

    /// The last run of `source` that starts at or before `number`.
    fn run_up_to(&self, source: GtidSource, number: u64) -> Option<(u64, u64)> {
        let (&(_, first), &last) = self.runs.range((source, 0)..=(source, number)).next_back()?;
        Some((first, last))
    }

    /// Whether the set has this GTID.
    pub fn contains(&self, gtid: Gtid) -> bool {
        self.run_up_to(gtid.source, gtid.number).is_some_and(|(_, last)| gtid.number <= last)
    }

    /// Adds a run of GTIDs.
    pub fn insert(&mut self, source: GtidSource, numbers: RangeInclusive<u64>) {
        if numbers.is_empty() {
            return;
        }
        let (mut first, mut last) = numbers.into_inner();
        // Runs mostly come in order, and then need no search for their neighbours.
        let is_beyond = self
            .runs
            .last_key_value()
            .is_some_and(|(key, end)| key.0 == source && end.saturating_add(1) < first);
        while !is_beyond
            && let Some((other_first, other_last)) = self.run_up_to(source, last.saturating_add(1))
            && other_last.saturating_add(1) >= first
        {
            self.runs.remove(&(source, other_first));
            (first, last) = (first.min(other_first), last.max(other_last));
        }
        self.runs.insert((source, first), last);
    }

    /// Adds all of `other`.
    pub fn extend(&mut self, other: &Self) {
        other.runs().for_each(|(source, run)| self.insert(source, run));
    }

    /// The GTIDs of this set that `other` lacks.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        for (source, run) in other.runs() {
            let (from, to) = run.into_inner();
            while let Some((first, last)) = rest.run_up_to(source, to)
                && last >= from
            {
                rest.runs.remove(&(source, first));
                if first < from {
                    rest.runs.insert((source, first), from - 1);
                }
                if last > to {
                    rest.runs.insert((source, to + 1), last);
                }
            }
        }
        rest
    }

    fn parse_mysql(&mut self, entry: &str) -> Option<()> {
        let mut parts = entry.split(':');
        let hex = parts.next()?.replace('-', "");
        if hex.len() != 32 || !hex.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let uuid = u128::from_str_radix(&hex, 16).ok()?.to_be_bytes();
        let mut tag = Tag::default();
        for part in parts {
            if part.starts_with(|first: char| first.is_ascii_digit()) {
                self.insert(GtidSource::MySql { uuid, tag }, parse_run(part, "-")?);
            } else {
                tag = Tag::new(part.as_bytes()).filter(|_| !part.is_empty())?;
            }
        }
        Some(())
    }

    fn parse_mariadb(&mut self, entry: &str) -> Option<()> {
        let mut parts = entry.splitn(3, '-');
        let (domain, server_id) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        self.insert(GtidSource::MariaDb { domain, server_id }, parse_run(parts.next()?, "..")?);
        Some(())
    }
}

fn parse_run(text: &str, separator: &str) -> Option<RangeInclusive<u64>> {
    let (first, last) = text.split_once(separator).unwrap_or((text, text));
    Some(first.parse().ok()?..=last.parse().ok()?).filter(|run| !run.is_empty())
}

impl FromStr for GtidSet {
    type Err = Error;

    /// Accepts a set as it is pasted: in quotes, in any letter case, and with white space or the `\n` that
    /// the `mysql` client prints in batch mode.
    #[cold]
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut set = Self::default();
        let text = text.replace("\\n", "");
        for entry in text.split(',') {
            let noise = |c: char| c.is_whitespace() || matches!(c, '\'' | '"' | '\u{feff}');
            let compact = entry.replace(noise, "");
            // Without this, "uuid:1 5" would read as transaction 15.
            let words: Vec<&str> = entry.split_whitespace().collect();
            let splits_a_number = words.windows(2).any(|pair| {
                pair[0].ends_with(|c: char| c.is_ascii_alphanumeric())
                    && pair[1].starts_with(|c: char| c.is_ascii_alphanumeric())
            });
            let parsed = match compact.contains(':') {
                _ if compact.is_empty() => Some(()),
                _ if splits_a_number => None,
                true => set.parse_mysql(&compact),
                false => set.parse_mariadb(&compact),
            };
            if parsed.is_none() {
                let shown: String = entry.trim().chars().take(100).collect();
                return Err(Error::new(
                    ErrorKind::BadGtidSet,
                    0,
                    format!("{shown:?} is not a GTID or a set of them"),
                ));
            }
        }
        Ok(set)
    }
}

impl fmt::Display for GtidSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut previous = None;
        for (source, run) in self.runs() {
            let comma = if previous.is_some() { "," } else { "" };
            match (previous, source) {
                (_, GtidSource::MariaDb { .. }) => write!(f, "{comma}{source}-")?,
                (Some(same), _) if same == source => f.write_str(":")?,
                (Some(GtidSource::MySql { uuid: same, .. }), GtidSource::MySql { uuid, tag })
                    if same == uuid =>
                {
                    write!(f, ":{}:", tag.as_str())?;
                }
                _ => write!(f, "{comma}{source}:")?,
            }
            write!(f, "{}", run.start())?;
            if run.end() > run.start() {
                let through = if matches!(source, GtidSource::MySql { .. }) { "-" } else { ".." };
                write!(f, "{through}{}", run.end())?;
            }
            previous = Some(source);
        }
        Ok(())
    }
}
