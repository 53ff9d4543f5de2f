//! Finds the transaction that the user means by a GTID or a position.

use serde::{Deserialize, Serialize};

use super::{Filter, SortKey, Transaction};
use crate::error::{Error, Result};
use crate::index::Position;
use crate::log::Log;
use crate::typed::parse_count;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LocateRequest {
    /// A GTID, `file:offset` for any of its bytes, only the offset if there is one file, or `#` and its id plus one.
    pub target: String,
    pub filter: Filter,
    pub sort: SortKey,
    pub descending: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Located {
    pub transaction: Transaction,
    /// Its place in the list of that filter and order; null if the filter leaves it out.
    pub rank: Option<usize>,
}

impl Log {
    pub fn locate(&self, request: &LocateRequest) -> Result<Located> {
        let id = self.find(&request.target)?;
        let (selection, mut value) =
            (self.select(&request.filter)?, self.order(request.sort, request.descending));
        let key = (value(id), id);
        let rank = selection
            .contains(id)
            .then(|| selection.ids().filter(|&other| (value(other), other) < key).count());
        Ok(Located { transaction: self.transaction(id), rank })
    }

    /// The id of the transaction with this GTID or number, or of the one that holds this position or else follows it.
    pub fn find(&self, target: &str) -> Result<usize> {
        let target = target.trim();
        let absent = || Error::not_found(format!("no transaction is at {target}"));
        if let Some(Ok(number)) = target.strip_prefix('#').map(parse_count) {
            return (1..=self.len() as u64).contains(&number).then(|| number as usize - 1).ok_or_else(absent);
        }
        if let Some(position) = self.position(target)? {
            let next =
                self.index.first_from(Position { offset: position.offset.saturating_add(1), ..position });
            if let Some(holder) = next.checked_sub(1).filter(|&id| self.end(id) > position) {
                return Ok(holder);
            }
            if let Some((_, problem)) = self.skipped().find(|(stretch, _)| stretch.contains(&position)) {
                return Err(Error::not_found(format!(
                    "{target} lies in a stretch that cannot be read: {}",
                    problem.message
                )));
            }
            let is_followed = next < self.len() && position.offset < self.files[position.file].bytes;
            return is_followed.then_some(next).ok_or_else(absent);
        }
        let filter = Filter { include_gtids: Some(target.into()), ..Filter::default() };
        if filter.check().is_err() {
            let message = format!("{target:?} is neither a GTID nor a position in this log");
            return Err(Error::bad_request(
                message,
                "Give a GTID, an offset such as 1234, or binlog.000042:1234.",
            ));
        }
        let found = self.select(&filter)?.first_from(0);
        found.ok_or_else(|| Error::not_found(format!("no transaction has the GTID {target}")))
    }

    fn position(&self, target: &str) -> Result<Option<Position>> {
        // As mysqlbinlog prints it: `# at 1234`.
        let target = target.trim_start_matches(['#', ' ']).trim_start_matches("at ");
        match (parse_count(target), &self.files[..]) {
            (Ok(offset), [_]) => Ok(Some(Position { file: 0, offset })),
            (Ok(offset), [first, ..]) => Err(Error::bad_request(
                format!("{offset} could be in any of {} files", self.files.len()),
                format!("Name the file too, as in {}:{offset}.", first.name),
            )),
            _ => Ok(self.named_position(target)),
        }
    }

    fn named_position(&self, target: &str) -> Option<Position> {
        let (name, offset) = target.rsplit_once(':')?;
        let base_name = |path: &str| {
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
            name.trim_end_matches(".gz").trim_end_matches(".zst").to_owned()
        };
        let exact = self.files.iter().position(|file| file.name == name);
        let file = exact
            .or_else(|| self.files.iter().position(|file| base_name(&file.name) == base_name(name.trim())))?;
        Some(Position { file, offset: parse_count(offset).ok()? })
    }
}
