use rustc_hash::FxHashMap;

use super::table_map::TableMap;
use crate::error::Result;

/// The fractional digits of each column of some tables: see [`TableMap::lacks_fractional_digits`].
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FractionalDigits(FxHashMap<(String, String), Vec<u8>>);

impl FractionalDigits {
    /// Notes a table's. An empty `schema` stands for any.
    pub fn insert(&mut self, schema: &str, table: &str, digits: &[u8]) {
        self.0.insert((schema.into(), table.into()), digits.into());
    }

    /// Supplies the digits that `map` lacks, and returns whether they were known.
    pub fn apply(&self, map: &mut TableMap) -> Result<bool> {
        let lacked = map.lacks_fractional_digits();
        let digits_in = |schema: &str| self.0.get(&(schema.into(), map.name.clone()));
        if let Some(digits) = digits_in(&map.schema).or_else(|| digits_in("")) {
            map.set_fractional_digits(digits)?;
        }
        Ok(lacked && !map.lacks_fractional_digits())
    }
}
