//! Compiles only while the crate's released names, signatures and trait implementations hold. Types that were
//! released without `non_exhaustive` are built and matched in full here, so they cannot grow.
#![allow(dead_code, clippy::all)]

include!("../../../tests/release/signatures.rs");

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use binlogscope_decode::limits::*;
use binlogscope_decode::pipeline::*;
use binlogscope_decode::value::*;
use binlogscope_decode::*;

#[rustfmt::skip]
const _: () = {
    has!(TypeCode: Clone + Copy + Debug + PartialEq + Eq + Hash);
    call!((v: u8) -> TypeCode = TypeCode(v));
    has!(ColumnType: Clone + Copy + Debug + PartialEq + Eq + Hash);
    call!((code: TypeCode, meta: u16) -> ColumnType = ColumnType { code, meta });
    has!(Width: Clone + Copy + Debug + PartialEq + Eq);
    call!((v0: u16) -> Width = Width::Fixed(v0));
    call!((v0: u8) -> Width = Width::Prefixed(v0));
    call!((v: Width) -> () = match v { Width::Fixed(..) | Width::Prefixed(..) => () });
    has!(Column: Clone + Debug + PartialEq + Eq);
    fields!(Column; kind: ColumnType, nullable: bool, name: Option<String>, unsigned: Option<bool>, collation:
        Option<u16>, labels: Option<Vec<Vec<u8>>>, visible: Option<bool>);
    call!(() -> Vec<TypeCode> = vec![TypeCode::TINY, TypeCode::SHORT, TypeCode::LONG, TypeCode::FLOAT,
        TypeCode::DOUBLE, TypeCode::NULL, TypeCode::TIMESTAMP, TypeCode::LONGLONG, TypeCode::INT24,
        TypeCode::DATE, TypeCode::TIME, TypeCode::DATETIME, TypeCode::YEAR, TypeCode::NEWDATE,
        TypeCode::VARCHAR, TypeCode::BIT, TypeCode::TIMESTAMP2, TypeCode::DATETIME2, TypeCode::TIME2,
        TypeCode::TYPED_ARRAY, TypeCode::BLOB_COMPRESSED, TypeCode::VARCHAR_COMPRESSED, TypeCode::VECTOR,
        TypeCode::JSON, TypeCode::DECIMAL, TypeCode::ENUM, TypeCode::SET, TypeCode::BLOB,
        TypeCode::VAR_STRING, TypeCode::STRING, TypeCode::GEOMETRY]);
    call!((v: ColumnType) -> bool = ColumnType::is_numeric(v));
    call!((v: ColumnType) -> bool = ColumnType::is_string(v));
    call!((v: ColumnType) -> bool = ColumnType::is_old_temporal(v));
    has!(ColumnType: Display);
    has!(Decoder: Default);
    call!(() -> Decoder = Decoder::new());
    call!((v: &'a mut Decoder, chunk: &'a [u8]) -> Items<'a> = Decoder::push(v, chunk));
    call!((v: &mut Decoder) -> Items<'_> = Decoder::finish(v));
    call!((v: &mut Decoder) -> Items<'_> = Decoder::next_file(v));
    call!((v: &'a mut Items<'_>) -> Option<Item<'a>> = Items::next(v));
    has!(ErrorKind: Clone + Copy + Debug + PartialEq + Eq);
    call!(() -> Vec<ErrorKind> = vec![ErrorKind::Empty, ErrorKind::NotABinlog, ErrorKind::TextDump,
        ErrorKind::IndexFile, ErrorKind::Archive, ErrorKind::Encrypted, ErrorKind::InnodbBinlog,
        ErrorKind::TooOld, ErrorKind::PostgresWal, ErrorKind::MsbuildLog, ErrorKind::Truncated,
        ErrorKind::UnfinishedTransaction, ErrorKind::MissingStart, ErrorKind::ChecksumMismatch,
        ErrorKind::BadHeader, ErrorKind::MalformedEvent, ErrorKind::BadCompression, ErrorKind::SchemaNeeded,
        ErrorKind::LimitExceeded, ErrorKind::OutOfMemory, ErrorKind::BadGtidSet]);
    has!(Error: Clone + Debug + PartialEq + Eq);
    call!((v: ErrorKind) -> &'static str = ErrorKind::code(v));
    call!((v: ErrorKind) -> &'static str = ErrorKind::remedy(v));
    call!((v: ErrorKind) -> bool = ErrorKind::is_refusal(v));
    call!((kind: ErrorKind, offset: u64, cause: impl Into<String>) -> Error = Error::new(kind, offset,
        cause));
    call!((v: &Error) -> ErrorKind = Error::kind(v));
    call!((v: &Error) -> u64 = Error::offset(v));
    call!((v: &Error) -> &str = Error::cause(v));
    call!((v: Error, offset: u64) -> Error = Error::at(v, offset));
    has!(Error: Display);
    has!(Error: std::error::Error);
    has!(Format: Clone + Copy + Debug + PartialEq + Eq);
    has!(FormatDescription: Clone + Debug + PartialEq + Eq);
    fields!(FormatDescription; server_version: String, format: Format, in_use: bool, relay: bool);
    call!((v: Format) -> bool = Format::has_checksums(v));
    call!((v: Format) -> bool = Format::is_mariadb(v));
    has!(Format: Default);
    has!(GtidEvent: Clone + Copy + Debug + Default + PartialEq + Eq);
    fields!(GtidEvent; gtid: Option<Gtid>, flags: u8, last_committed: Option<u64>, sequence_number:
        Option<u64>, immediate_commit_time: Option<u64>, original_commit_time: Option<u64>,
        transaction_length: Option<u64>, commit_id: Option<u64>);
    call!(() -> Vec<u8> = vec![GtidEvent::MARIADB_STANDALONE, GtidEvent::MARIADB_TRANSACTIONAL,
        GtidEvent::MARIADB_ALLOW_PARALLEL, GtidEvent::MARIADB_WAITED, GtidEvent::MARIADB_DDL]);
    has!(EventType: Clone + Copy + Debug + PartialEq + Eq + Hash + PartialOrd + Ord);
    call!((v: u8) -> EventType = EventType(v));
    has!(Header: Clone + Copy + Debug + PartialEq + Eq);
    call!((seconds: u32, kind: EventType, server_id: u32, length: u32, end_position: u32, flags: u16) ->
        Header = Header { seconds, kind, server_id, length, end_position, flags });
    call!((v: EventType) -> Option<Operation> = EventType::operation(v));
    call!((v: EventType) -> bool = EventType::is_compressed(v));
    call!((v: EventType) -> bool = EventType::is_gtid(v));
    call!((bytes: &[u8]) -> Option<Header> = Header::parse(bytes));
    call!(() -> Vec<usize> = vec![Header::BYTES]);
    call!(() -> Vec<EventType> = vec![EventType::START_V3, EventType::QUERY, EventType::STOP,
        EventType::ROTATE, EventType::INTVAR, EventType::LOAD, EventType::CREATE_FILE,
        EventType::APPEND_BLOCK, EventType::EXEC_LOAD, EventType::DELETE_FILE, EventType::NEW_LOAD,
        EventType::RAND, EventType::USER_VAR, EventType::FORMAT_DESCRIPTION, EventType::XID,
        EventType::BEGIN_LOAD_QUERY, EventType::EXECUTE_LOAD_QUERY, EventType::TABLE_MAP,
        EventType::WRITE_ROWS_V1, EventType::UPDATE_ROWS_V1, EventType::DELETE_ROWS_V1, EventType::INCIDENT,
        EventType::HEARTBEAT, EventType::IGNORABLE, EventType::ROWS_QUERY, EventType::WRITE_ROWS,
        EventType::UPDATE_ROWS, EventType::DELETE_ROWS, EventType::GTID, EventType::ANONYMOUS_GTID,
        EventType::PREVIOUS_GTIDS, EventType::TRANSACTION_CONTEXT, EventType::VIEW_CHANGE,
        EventType::XA_PREPARE, EventType::PARTIAL_UPDATE_ROWS, EventType::TRANSACTION_PAYLOAD,
        EventType::HEARTBEAT_V2, EventType::TAGGED_GTID, EventType::ANNOTATE_ROWS,
        EventType::BINLOG_CHECKPOINT, EventType::MARIADB_GTID, EventType::GTID_LIST,
        EventType::START_ENCRYPTION, EventType::QUERY_COMPRESSED, EventType::WRITE_ROWS_COMPRESSED_V1,
        EventType::UPDATE_ROWS_COMPRESSED_V1, EventType::DELETE_ROWS_COMPRESSED_V1,
        EventType::WRITE_ROWS_COMPRESSED, EventType::UPDATE_ROWS_COMPRESSED,
        EventType::DELETE_ROWS_COMPRESSED, EventType::PARTIAL_ROW_DATA]);
    call!((v: EventType) -> Option<&'static str> = v.name());
    has!(Group: Clone + Copy + Debug + Default + PartialEq + Eq);
    fields!(Group; number: u64, offset: u64, gtid: Option<Gtid>);
    has!(Event<'static>: Clone + Copy + Debug);
    fields!(Event<'a>; header: Header, offset: u64, inner_offset: Option<u64>, bytes: &'a [u8]);
    has!(EventData<'static>: Clone + Debug);
    call!((v0: FormatDescription) -> EventData<'a> = EventData::FormatDescription(v0));
    call!((v0: GtidSet) -> EventData<'a> = EventData::PreviousGtids(v0));
    call!((v0: GtidEvent) -> EventData<'a> = EventData::Gtid(v0));
    call!((v0: Query<'a>) -> EventData<'a> = EventData::Query(v0));
    call!((v0: &'a [u8]) -> EventData<'a> = EventData::RowsQuery(v0));
    call!((v0: &'a TableMap) -> EventData<'a> = EventData::TableMap(v0));
    call!((v0: Rows<'a>) -> EventData<'a> = EventData::Rows(v0));
    call!((v0: u64) -> EventData<'a> = EventData::Xid(v0));
    call!((v0: XaPrepare) -> EventData<'a> = EventData::XaPrepare(v0));
    call!((v0: Payload) -> EventData<'a> = EventData::Payload(v0));
    call!((v0: &'a [u8]) -> EventData<'a> = EventData::Rotate(v0));
    call!((v0: &'a [u8]) -> EventData<'a> = EventData::Incident(v0));
    call!(() -> Vec<EventData<'a>> = vec![EventData::Other]);
    call!((v: &Event<'a>) -> Option<&'a Group> = Event::group(v));
    call!((v: &Event<'a>) -> Format = Event::format(v));
    call!((v: &Event<'a>) -> &'a [u8] = Event::body(v));
    call!((v: &Event<'a>) -> Result<EventData<'a>, Error> = Event::data(v));
    call!((v: &Event<'a>) -> Result<Option<Rows<'a>>, Error> = Event::rows(v));
    has!(Payload: Clone + Copy + Debug + PartialEq + Eq);
    fields!(Payload; zstd: bool, compressed_bytes: u64, uncompressed_bytes: u64);
    has!(Query<'static>: Clone + Copy + Debug);
    fields!(Query<'a>; thread_id: u32, exec_seconds: u32, error_code: u16, schema: &'a [u8], text: &'a [u8]);
    has!(QueryKind<'static>: Clone + Copy + Debug + PartialEq + Eq);
    call!((v0: &'a [u8]) -> QueryKind<'a> = QueryKind::Savepoint(v0));
    call!((v0: &'a [u8]) -> QueryKind<'a> = QueryKind::RollbackTo(v0));
    call!((v0: &'a [u8]) -> QueryKind<'a> = QueryKind::XaStart(v0));
    call!((v0: &'a [u8]) -> QueryKind<'a> = QueryKind::XaEnd(v0));
    call!((v0: &'a [u8]) -> QueryKind<'a> = QueryKind::XaCommit(v0));
    call!((v0: &'a [u8]) -> QueryKind<'a> = QueryKind::XaRollback(v0));
    call!(() -> Vec<QueryKind<'a>> = vec![QueryKind::Begin, QueryKind::Commit, QueryKind::Rollback,
        QueryKind::Dml, QueryKind::Ddl, QueryKind::NoEffect]);
    has!(Session<'static>: Clone + Copy + Debug + Default + PartialEq + Eq);
    fields!(Session<'a>; options: Option<u32>, sql_mode: Option<u64>, client_collation: Option<u16>,
        connection_collation: Option<u16>, server_collation: Option<u16>, time_zone: Option<&'a [u8]>,
        microseconds: Option<u32>, auto_increment: Option<(u16, u16)>, time_names: Option<u16>,
        explicit_timestamp_defaults: Option<bool>, utf8mb4_collation: Option<u16>);
    call!((v: &Query<'a>) -> QueryKind<'a> = Query::kind(v));
    call!((v: &Query<'a>) -> Session<'a> = Query::session(v));
    has!(Operation: Clone + Copy + Debug + PartialEq + Eq + Hash);
    call!((v: Operation) -> () = match v { Operation::Insert | Operation::Update | Operation::Delete => () });
    has!(Rows<'static>: Clone + Debug);
    has!(Row<'static>: Clone + Copy + Debug);
    call!((before: Option<Image<'a>>, after: Option<Image<'a>>) -> Row<'a> = Row { before, after });
    has!(Image<'static>: Clone + Copy + Debug);
    has!(Cell<'static>: Clone + Copy + Debug + PartialEq + Eq);
    call!((v0: &'a [u8]) -> Cell<'a> = Cell::Value(v0));
    call!((v0: &'a [u8]) -> Cell<'a> = Cell::JsonDiff(v0));
    call!((v: Cell<'a>) -> () = match v { Cell::Null | Cell::Value(..) | Cell::JsonDiff(..) => () });
    has!(Cells<'static>: Clone + Debug);
    call!((v: &Rows<'a>) -> &'a TableMap = Rows::table(v));
    call!((v: &Rows<'a>) -> Operation = Rows::operation(v));
    call!((v: &Rows<'a>) -> u16 = Rows::flags(v));
    call!((v: &Rows<'a>) -> bool = Rows::has_all_columns(v));
    call!((v: &Rows<'a>) -> usize = Rows::bytes(v));
    call!((v: &Rows<'a>) -> Result<u64, Error> = Rows::total(v));
    call!(() -> Vec<u16> = vec![Rows::STATEMENT_END, Rows::NO_FOREIGN_KEY_CHECKS,
        Rows::RELAXED_UNIQUE_CHECKS]);
    call!((v: &Image<'a>) -> usize = Image::bytes(v));
    call!((v: &Image<'a>, column: usize) -> bool = Image::has(v, column));
    call!((v: &Image<'a>) -> Cells<'a> = Image::cells(v));
    has!(Rows<'static>: Iterator);
    has!(Cells<'static>: Iterator);
    has!(TableMap: Clone + Debug + PartialEq + Eq);
    fields!(TableMap; schema: String, name: String, columns: Vec<Column>, primary_key: Option<Vec<usize>>,
        mariadb: bool);
    call!((description: &[u8], mariadb: bool) -> Result<TableMap, Error> = TableMap::parse(description,
        mariadb));
    call!((v: &TableMap) -> &[u8] = TableMap::description(v));
    call!((v: &TableMap) -> &[Width] = TableMap::widths(v));
    call!((v: &TableMap) -> usize = TableMap::slot(v));
    call!((v: &TableMap) -> bool = TableMap::lacks_fractional_digits(v));
    call!((v: &mut TableMap, digits: &[u8]) -> Result<(), Error> = TableMap::set_fractional_digits(v,
        digits));
    has!(XaId: Clone + Debug + PartialEq + Eq + Hash);
    call!((format: i32, gtrid: Vec<u8>, bqual: Vec<u8>) -> XaId = XaId { format, gtrid, bqual });
    has!(XaPrepare: Clone + Debug + PartialEq + Eq);
    fields!(XaPrepare; id: XaId, one_phase: bool);
    call!((text: &[u8]) -> Option<XaId> = XaId::from_statement(text));
    has!(XaId: Display);
    has!(Tag: Clone + Copy + Debug + Default + PartialEq + Eq + Hash + PartialOrd + Ord);
    has!(GtidSource: Clone + Copy + Debug + PartialEq + Eq + Hash + PartialOrd + Ord);
    call!((uuid: [u8; 16], tag: Tag) -> GtidSource = GtidSource::MySql { uuid, tag });
    call!((domain: u32, server_id: u32) -> GtidSource = GtidSource::MariaDb { domain, server_id });
    call!((v: GtidSource) -> () = match v { GtidSource::MySql { .. } | GtidSource::MariaDb { .. } => () });
    has!(Gtid: Clone + Copy + Debug + PartialEq + Eq + Hash + PartialOrd + Ord);
    call!((source: GtidSource, number: u64) -> Gtid = Gtid { source, number });
    call!((text: &[u8]) -> Option<Tag> = Tag::new(text));
    call!((v: &Tag) -> &str = Tag::as_str(v));
    has!(GtidSource: Display);
    has!(Gtid: Display);
    has!(GtidSet: Clone + Debug + Default + PartialEq + Eq);
    call!((v: &GtidSet) -> bool = GtidSet::is_empty(v));
    call!((v: &GtidSet) -> u64 = GtidSet::count(v));
    call!((v: &GtidSet) -> impl Iterator<Item = (GtidSource, RangeInclusive<u64>)> + '_ = GtidSet::runs(v));
    call!((v: &GtidSet, gtid: Gtid) -> bool = GtidSet::contains(v, gtid));
    call!((v: &mut GtidSet, source: GtidSource, numbers: RangeInclusive<u64>) -> () = GtidSet::insert(v,
        source, numbers));
    call!((v: &mut GtidSet, other: &GtidSet) -> () = GtidSet::extend(v, other));
    call!((v: &GtidSet, other: &GtidSet) -> GtidSet = GtidSet::difference(v, other));
    has!(GtidSet: FromStr);
    has!(GtidSet: Display);
    call!(() -> u32 = MAX_EVENT_BYTES);
    call!(() -> u32 = MAX_ZSTD_WINDOW_LOG);
    call!(() -> usize = MAX_JSON_DEPTH);
    call!(() -> usize = MAX_COLUMNS);
    call!(() -> usize = MAX_TABLES);
    call!(() -> usize = MAX_LABELS);
    call!(() -> [u8; 4] = MAGIC);
    has!(Item<'static>: Clone + Debug);
    call!((v0: &'a Group) -> Item<'a> = Item::Begin(v0));
    call!((v0: Event<'a>) -> Item<'a> = Item::Event(v0));
    call!((v0: &'a Group) -> Item<'a> = Item::End(v0));
    call!((v0: Error) -> Item<'a> = Item::Damage(v0));
    call!((v: Item<'a>) -> () = match v { Item::Begin(..) | Item::Event(..) | Item::End(..) | Item::Damage(..)
        => () });
    has!(Reader: Default);
    call!(() -> Reader = Reader::new());
    call!((v: &mut Reader, schema: &str, table: &str, digits: &[u8]) -> () = Reader::set_fractional_digits(v,
        schema, table, digits));
    call!((v: &mut Reader, batch: &Batch, chunk: &[u8], visit: impl FnMut(Item) -> bool) -> () =
        Reader::visit_plain(v, batch, chunk, visit));
    call!((v: &'a mut Reader, batch: &'a Batch, chunk: &'a [u8]) -> Option<Item<'a>> = Reader::next(v, batch,
        chunk));
    has!(Batch: Clone + Debug + Default);
    call!((v: &Batch) -> usize = Batch::carried_bytes(v));
    call!((v: &Batch) -> bool = Batch::has_compression(v));
    call!((v: &mut Batch, chunk: &[u8]) -> usize = Batch::verify(v, chunk));
    has!(Splitter: Debug + Default);
    call!(() -> Splitter = Splitter::new());
    call!((v: &Splitter) -> u64 = Splitter::offset(v));
    call!((v: &mut Splitter, offset: u64, format: Format, number: u64, batch: &mut Batch) -> () =
        Splitter::seek(v, offset, format, number, batch));
    call!((v: &mut Splitter) -> Option<Batch> = Splitter::hand_over(v));
    call!((v: &Splitter) -> Option<usize> = Splitter::payload_left(v));
    call!((v: &mut Splitter, chunk: &[u8], range: Range<usize>, batch: &mut Batch) -> () = Splitter::feed(v,
        chunk, range, batch));
    call!((v: &mut Splitter, more_follow: bool, batch: &mut Batch) -> () = Splitter::end_file(v, more_follow,
        batch));
    has!(Charset: Clone + Copy + Debug + PartialEq + Eq);
    call!((id: u16) -> Option<Charset> = Charset::from_collation(id));
    call!((name: &str) -> Option<Charset> = Charset::from_name(name));
    call!((v: Charset) -> &'static str = Charset::name(v));
    call!((v: Charset) -> u8 = Charset::max_character_bytes(v));
    call!((v: Charset) -> bool = Charset::is_utf8(v));
    call!((v: Charset) -> bool = Charset::extends_ascii(v));
    call!((v: Charset, bytes: &[u8]) -> Option<Cow<'_, str>> = Charset::decode(v, bytes));
    call!(() -> Vec<Charset> = vec![Charset::UTF8MB4, Charset::UTF8MB3, Charset::BINARY]);
    call!((bytes: &[u8], collation: Option<u16>) -> Cow<'_, str> = statement_text(bytes, collation));
    has!(Json<'static>: Clone + Debug);
    call!((v0: bool) -> Json<'a> = Json::Boolean(v0));
    call!((v0: i64) -> Json<'a> = Json::Integer(v0));
    call!((v0: u64) -> Json<'a> = Json::Unsigned(v0));
    call!((v0: f64) -> Json<'a> = Json::Double(v0));
    call!((v0: &'a str) -> Json<'a> = Json::String(v0));
    call!((v0: TypeCode, v1: &'a [u8]) -> Json<'a> = Json::Opaque(v0, v1));
    call!((v0: JsonMembers<'a>) -> Json<'a> = Json::Array(v0));
    call!((v0: JsonMembers<'a>) -> Json<'a> = Json::Object(v0));
    call!(() -> Vec<Json<'a>> = vec![Json::Null]);
    has!(JsonMembers<'static>: Clone + Debug);
    call!((document: &'a [u8]) -> Result<Json<'a>, Error> = Json::parse(document));
    has!(JsonMembers<'static>: Iterator);
    has!(JsonChange<'static>: Clone + Debug);
    call!((v0: &'a str, v1: Json<'a>) -> JsonChange<'a> = JsonChange::Replace(v0, v1));
    call!((v0: &'a str, v1: Json<'a>) -> JsonChange<'a> = JsonChange::Insert(v0, v1));
    call!((v0: &'a str) -> JsonChange<'a> = JsonChange::Remove(v0));
    call!((v: JsonChange<'a>) -> () = match v { JsonChange::Replace(..) | JsonChange::Insert(..) |
        JsonChange::Remove(..) => () });
    has!(JsonChanges<'static>: Clone + Debug);
    call!((diff: &'a [u8]) -> JsonChanges<'a> = JsonChanges::new(diff));
    call!((before: &[u8], diff: &[u8], out: &mut Vec<u8>) -> Result<(), Error> = apply_json_changes(before,
        diff, out));
    has!(JsonChanges<'static>: Iterator);
    call!((v: &Json<'a>, out: &mut Vec<u8>) -> Result<(), Error> = Json::write(v, out));
    has!(ValueFormat: Clone + Debug + PartialEq + Eq);
    call!((unsigned: Option<bool>, zerofill: u8) -> ValueFormat = ValueFormat::Integer { unsigned, zerofill
        });
    call!((precision: u8, scale: u8, zerofill: u8) -> ValueFormat = ValueFormat::Decimal { precision, scale,
        zerofill });
    call!((v0: ColumnType) -> ValueFormat = ValueFormat::Temporal(v0));
    call!((charset: Option<Charset>, fixed_bytes: u16, compressed: bool) -> ValueFormat = ValueFormat::String
        { charset, fixed_bytes, compressed });
    call!((v0: Option<Vec<String>>) -> ValueFormat = ValueFormat::Enum(v0));
    call!((v0: Option<Vec<String>>) -> ValueFormat = ValueFormat::Set(v0));
    call!(() -> Vec<ValueFormat> = vec![ValueFormat::Float, ValueFormat::Double, ValueFormat::Bit,
        ValueFormat::Year, ValueFormat::Json, ValueFormat::Geometry, ValueFormat::Vector, ValueFormat::Inet4,
        ValueFormat::Inet6, ValueFormat::Uuid]);
    has!(Certainty: Clone + Copy + Debug + PartialEq + Eq);
    call!((v: Certainty) -> () = match v { Certainty::Exact | Certainty::Ambiguous => () });
    call!((column: &Column) -> ValueFormat = ValueFormat::of(column));
    call!((v: &ValueFormat, value: &[u8], out: &mut Vec<u8>) -> Result<Certainty, Error> =
        ValueFormat::write(v, value, out));
    call!((bytes: &[u8], out: &mut Vec<u8>) -> () = write_hex(bytes, out));
    call!((value: &[u8]) -> Result<Cow<'_, [u8]>, Error> = inflate_column(value));
};
