//! A table map together with the definition that fits it.

use std::sync::Arc;

use binlogscope_decode::TableMap;
use binlogscope_decode::value::ValueFormat;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::definition::Definition;
use crate::fit::{is_hidden_name, refine};

/// Where a table's column names come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NameSource {
    /// The table map, under `binlog_row_metadata=FULL`.
    TableMap,
    /// CREATE TABLE earlier in the log.
    Ddl,
    Dump,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct DescribedColumn {
    /// `@1`, `@2` and so on where it is not known.
    pub name: String,
    pub format: ValueFormat,
    /// The server computes the value, so SQL must not set it.
    pub generated: bool,
    pub invisible: bool,
}

#[derive(Clone, Debug)]
pub struct DescribedTable {
    pub columns: Vec<DescribedColumn>,
    /// The columns that identify a row, if the table is known to have such.
    pub key: Option<Vec<usize>>,
    pub names: NameSource,
    /// The definition, if there is one and it fits.
    pub definition: Option<Arc<Definition>>,
    /// Why a definition that the table has, or had, is not used. A clause with no full stop.
    pub rejection: Option<String>,
}

impl DescribedTable {
    /// What the map itself says comes first. `fitting` fails with the reason why no definition is used.
    pub(crate) fn new(
        map: &TableMap,
        fitting: Result<Option<(Arc<Definition>, NameSource)>, String>,
    ) -> Self {
        let (fitting, rejection) = match fitting {
            Ok(fitting) => (fitting, None),
            Err(reason) => (None, Some(reason)),
        };
        let (definition, source) = fitting.unzip();
        let columns = map.columns.iter().enumerate().map(|(index, logged)| {
            let defined = definition.as_ref().and_then(|definition| definition.columns.get(index));
            let hidden = match &definition {
                Some(_) => defined.is_none(),
                None => logged.name.as_deref().is_some_and(is_hidden_name),
            };
            let mut format = ValueFormat::of(logged);
            if let Some(defined) = defined {
                refine(&mut format, defined);
            }
            let name = logged.name.as_ref().or(defined.map(|defined| &defined.name));
            DescribedColumn {
                name: name.cloned().unwrap_or_else(|| format!("@{}", index + 1)),
                format,
                generated: hidden || defined.is_some_and(|defined| defined.generated),
                invisible: hidden || logged.visible == Some(false) || defined.is_some_and(|it| it.invisible),
            }
        });
        let named = map.columns.iter().all(|column| column.name.is_some());
        let logged_key = map.primary_key.clone().filter(|key| !key.is_empty());
        let defined_key = || definition.as_ref()?.row_key(|index| map.columns[index].nullable);
        Self {
            columns: columns.collect(),
            key: if named { logged_key } else { defined_key() },
            names: if named { NameSource::TableMap } else { source.unwrap_or(NameSource::Unknown) },
            rejection,
            definition,
        }
    }

    /// Whether the table has a primary key, or a unique key of NOT NULL columns that stands in for one.
    pub fn has_primary_key(&self) -> Option<bool> {
        let keys_known = self.definition.is_some() || self.names == NameSource::TableMap;
        (self.key.is_some() || keys_known).then_some(self.key.is_some())
    }
}
