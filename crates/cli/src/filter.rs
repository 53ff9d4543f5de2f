//! The filter's flags. They have mysqlbinlog's names where it has one.

use std::path::Path;

use binlogscope_decode::GtidSet;
use binlogscope_log::find;
use binlogscope_log::{Filter, FilterOperation, Log, Metric, SizeRange};
use binlogscope_text::{Error, Result, parse_count, parse_size, parse_time};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::text_file::read_text;

/// Adapts one of the engine's parsers to clap, which shows only an error's text.
pub fn parsed_by<T>(parse: fn(&str) -> Result<T, Error>) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| parse(text).map_err(|error| error.remedy.clone())
}

/// Reads an enum of the engine by its name in JSON, or by that name in kebab case.
pub fn by_name<T: DeserializeOwned>(text: &str) -> Result<T, value::Error> {
    let mut words = text.split('-');
    let mut name = words.next().unwrap_or_default().to_owned();
    for word in words {
        name.extend(word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
    }
    T::deserialize(name.into_deserializer())
        .or_else(|_: value::Error| T::deserialize(text.to_lowercase().into_deserializer()))
}

/// Times are read after the flags, since one of those gives their zone.
pub fn typed_time(text: &Option<String>) -> Result<Option<u64>> {
    text.as_deref().map(parse_time).transpose()
}

/// `@FILE` stands for the file's text, since a GTID set can be longer than an argument may be.
pub fn or_from_file(text: &str) -> Result<String, String> {
    let Some(path) = text.strip_prefix('@') else { return Ok(text.into()) };
    read_text(Path::new(path)).map_err(|error| format!("{}. {}", error.message, error.remedy))
}

fn gtid_set(text: &str) -> Result<String, String> {
    let text = or_from_file(text)?;
    text.parse::<GtidSet>().map_err(|error| error.kind().remedy())?;
    Ok(text)
}

#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Filter")]
pub struct FilterArgs {
    /// Only the transaction with this GTID or at this position (OFFSET or FILE:OFFSET)
    #[arg(long, value_name = "GTID|POSITION")]
    pub at: Option<String>,
    /// Transactions that start at or after this offset of the first file
    #[arg(long, value_name = "OFFSET", value_parser = parsed_by(parse_count))]
    start_position: Option<u64>,
    /// Transactions that start before this offset of the last file
    #[arg(long, value_name = "OFFSET", value_parser = parsed_by(parse_count))]
    pub stop_position: Option<u64>,
    /// Committed at or after this time; in --time-zone unless it has an offset
    #[arg(long, value_name = "TIME")]
    start_datetime: Option<String>,
    /// Committed before this time
    #[arg(long, value_name = "TIME")]
    stop_datetime: Option<String>,
    /// Only these GTIDs
    #[arg(long, value_name = "SET|@FILE", value_parser = gtid_set)]
    include_gtids: Option<String>,
    /// All but these GTIDs
    #[arg(long, value_name = "SET|@FILE", value_parser = gtid_set)]
    exclude_gtids: Option<String>,
    /// Transactions of the connection with this id
    #[arg(long, value_name = "ID")]
    thread_id: Option<u32>,
    /// Transactions from the server with this id
    #[arg(long, value_name = "ID")]
    server_id: Option<u32>,
    /// Transactions with a statement that has this text, whatever its letter case and spacing
    #[arg(long, value_name = "TEXT")]
    pub statement: Option<String>,
    /// Changes to this database; may be repeated
    #[arg(long, short, value_name = "NAME")]
    database: Vec<String>,
    /// Changes to this table, as NAME or DATABASE.NAME; may be repeated
    #[arg(long, short, value_name = "NAME")]
    table: Vec<String>,
    /// Changes of these kinds: insert, update, delete, ddl, statement
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = by_name::<FilterOperation>)]
    operation: Vec<FilterOperation>,
    /// Transactions of at least this size, such as 10MB; as stored, unless --size-in says otherwise
    #[arg(long, value_name = "SIZE", value_parser = parsed_by(parse_size))]
    min_size: Option<u64>,
    /// Transactions of at most this size
    #[arg(long, value_name = "SIZE", value_parser = parsed_by(parse_size))]
    max_size: Option<u64>,
    /// What the sizes measure: bytes (the default), uncompressed-bytes or rows
    #[arg(long, value_name = "METRIC", value_parser = by_name::<Metric>)]
    size_in: Option<Metric>,
}

impl FilterArgs {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn times(&self) -> Result<[Option<u64>; 2]> {
        Ok([typed_time(&self.start_datetime)?, typed_time(&self.stop_datetime)?])
    }

    pub fn to_filter(&self, log: &Log) -> Result<Filter> {
        fn listed<T: Clone>(list: &[T]) -> Option<Vec<T>> {
            (!list.is_empty()).then(|| list.to_vec())
        }
        let size =
            SizeRange { metric: self.size_in.unwrap_or_default(), min: self.min_size, max: self.max_size };
        let [start_time, stop_time] = self.times()?;
        Ok(Filter {
            start_time,
            stop_time,
            start_position: self.start_position,
            stop_position: self.stop_position,
            include_gtids: self.include_gtids.clone(),
            exclude_gtids: self.exclude_gtids.clone(),
            thread_id: self.thread_id,
            server_id: self.server_id,
            statement: self.statement.clone(),
            databases: listed(&self.database),
            tables: listed(&self.table),
            operations: listed(&self.operation),
            size: size.min.or(size.max).map(|_| size),
            transaction: self.at.as_deref().map(|target| find(log, target)).transpose()?,
            from_transaction: None,
        })
    }
}
