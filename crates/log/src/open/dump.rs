use binlogscope_schema::Catalog;
use binlogscope_text::{Error, Result};

/// The tables of the outputs of `mysqldump --no-data`.
pub(super) fn dumped_catalog(dumps: &[Vec<u8>]) -> Result<Catalog> {
    let mut catalog = Catalog::default();
    let tables: usize = dumps.iter().map(|dump| catalog.add_dump(dump)).sum();
    if tables == 0 && !dumps.is_empty() {
        let remedy = "Give the output of mysqldump --no-data, unpacked.";
        return Err(Error::new("badSchema", "the schema file has no CREATE TABLE statement", remedy));
    }
    Ok(catalog)
}
