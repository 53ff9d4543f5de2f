//! Which file each transaction starts in, for workers.

use binlogscope_log::Log;
use serde::{Deserialize, Serialize};

/// For each file, the id after its last transaction, and its name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FileNames(Vec<(usize, String)>);

impl FileNames {
    pub fn of(log: &Log) -> Self {
        Self(log.files.iter().enumerate().map(|(at, file)| (log.ids_in(at).end, file.name.clone())).collect())
    }

    pub fn only(name: &str) -> Self {
        Self(vec![(usize::MAX, name.into())])
    }

    pub fn are_several(&self) -> bool {
        self.0.len() > 1
    }

    pub fn get(&self, transaction: usize) -> &str {
        self.0.get(self.0.partition_point(|&(end, _)| end <= transaction)).map_or("", |(_, name)| name)
    }
}
