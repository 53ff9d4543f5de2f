//! One file, which is one row group.

use std::collections::BTreeMap;
use std::io::Write;
use std::mem::take;

use binlogscope_records::columns::{Batch, Column, EVENT_FIELDS};
use binlogscope_text::{Error, Result};
use bytes::{Buf, Bytes};
use parquet::basic::Compression;
use parquet::column::writer::{ColumnWriter, ColumnWriterImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use crate::chunk::PageBody;
use crate::pages::{append_event_field, append_long_column, page_of_values};
use crate::path::path_part;
use crate::schema::schema;

/// The pages of the columns that came apart from their batch, by the batch's place and the column's.
pub(crate) type LongPages = BTreeMap<(usize, usize), PageBody>;

pub struct ParquetFile {
    /// `SCHEMA/TABLE`
    pub folder: String,
    /// What the names of all files of this request on this log start with.
    pub prefix: String,
    /// It ends in a checksum of the columns' names and types.
    pub name: String,
    batches: Vec<Batch>,
    long_pages: LongPages,
}

fn write_values<T: DataType>(
    writer: &mut ColumnWriterImpl<T>,
    levels: &[u8],
    values: impl Iterator<Item = T::T>,
) -> Result<usize, ParquetError> {
    let levels: Vec<i16> = levels.iter().map(|&level| level.into()).collect();
    writer.write_batch(&values.collect::<Vec<_>>(), Some(&levels), None)
}

fn write_column(
    writer: &mut ColumnWriter,
    Column { levels, values, .. }: Column,
) -> Result<usize, ParquetError> {
    use ColumnWriter as W;
    fn each<const N: usize, T>(values: &[u8], read: impl Fn([u8; N]) -> T) -> impl Iterator<Item = T> {
        values.as_chunks().0.iter().copied().map(read)
    }
    match writer {
        W::BoolColumnWriter(writer) => write_values(writer, &levels, each(&values, |[byte]| byte != 0)),
        W::Int32ColumnWriter(writer) => write_values(writer, &levels, each(&values, i32::from_le_bytes)),
        W::Int64ColumnWriter(writer) => write_values(writer, &levels, each(&values, i64::from_le_bytes)),
        W::FloatColumnWriter(writer) => write_values(writer, &levels, each(&values, f32::from_le_bytes)),
        W::DoubleColumnWriter(writer) => write_values(writer, &levels, each(&values, f64::from_le_bytes)),
        W::FixedLenByteArrayColumnWriter(writer) => write_values(
            writer,
            &levels,
            each(&values, |bytes| i128::from_le_bytes(bytes).to_be_bytes().to_vec().into()),
        ),
        W::ByteArrayColumnWriter(writer) => {
            let mut rest = Bytes::from(values);
            let next =
                || rest.try_get_u32_le().ok().map(|length| ByteArray::from(rest.split_to(length as usize)));
            write_values(writer, &levels, std::iter::from_fn(next))
        }
        _ => Ok(0),
    }
}

impl ParquetFile {
    /// The batches are of one shape. No other file of their run has this number.
    pub(crate) fn new(batches: Vec<Batch>, long_pages: LongPages, number: usize) -> Self {
        let Batch { run, shape, .. } = &batches[0];
        let (log, checksum) = run.rsplit_once('-').unwrap_or_default();
        // Spark passes over a file whose name starts with an underscore.
        let prefix = format!("{}-{checksum}-", path_part(log).trim_start_matches('_'));
        let folder = format!("{}/{}", path_part(&shape.schema), path_part(&shape.name));
        let columns = crc32fast::hash(&postcard::to_allocvec(&shape.columns).unwrap_or_default());
        Self {
            folder,
            name: format!("{prefix}{number:06}-{columns:08x}.parquet"),
            prefix,
            batches,
            long_pages,
        }
    }

    pub fn has_long_value(&self) -> bool {
        !self.long_pages.is_empty()
    }

    fn encode(mut self, out: &mut (dyn Write + Send)) -> Result<(), ParquetError> {
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_dictionary_page_size_limit(256 << 10)
            .set_write_batch_size(16 << 10);
        let mut file =
            SerializedFileWriter::new(out, schema(&self.batches[0].shape)?, properties.build().into())?;
        let (columns, mut group) = (file.schema_descr().columns().to_vec(), file.next_row_group()?);
        for (place, column) in columns.into_iter().enumerate() {
            let has_long_value = self.batches.iter().any(|batch| batch.columns[place].bytes_apart > 0);
            if let Some(&(_, kind)) = EVENT_FIELDS.get(place) {
                append_event_field(
                    &mut group,
                    (column, kind),
                    self.batches.iter().map(|it| (&it.columns[place], &it.events[..])),
                )?;
            } else if has_long_value {
                let pages = self.batches.iter_mut().enumerate().map(|(at, batch)| {
                    let own = take(&mut batch.columns[place]);
                    let body =
                        self.long_pages.remove(&(at, place)).map_or_else(|| page_of_values(&own), Ok)?;
                    Ok((own.levels.len() as u32, body))
                });
                append_long_column(&mut group, column, pages)?;
            } else if let Some(mut writer) = group.next_column()? {
                for batch in &mut self.batches {
                    write_column(writer.untyped(), take(&mut batch.columns[place]))?;
                }
                writer.close()?;
            }
        }
        group.close()?;
        file.close().map(drop)
    }

    pub fn write(self, out: &mut (dyn Write + Send)) -> Result<()> {
        self.encode(out).map_err(Error::unwritable)
    }
}
