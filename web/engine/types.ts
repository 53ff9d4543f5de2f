// Generated from the Rust types by crates/wasm/tests/types.rs.

/**
 * The transactions that are compressed.
 */
export type Compression = { transactions: number, bytes: number, uncompressedBytes: number, };

export type DdlPage = { total: number, statements: Array<DdlStatement>, };

export type DdlRequest = Partial<{ filter: Filter, start: number,
/**
 * 100 unless given.
 */
count?: number, }>;

export type DdlStatement = { transaction: number, time: number, file: string, offset: number, gtid: string | null,
/**
 * The default database.
 */
schema: string, text: string, };

export type EventDetail = { fields: Array<EventField>,
/**
 * The first 64 KiB, from the header up to the checksum, as pairs of hex digits with nothing between.
 */
hex: string,
/**
 * How many bytes there are in all.
 */
bytes: number, };

export type EventField = { name: string, value: string, };

export type EventPage = { total: number, events: Array<EventSummary>, };

export type EventRequest = Partial<{ transaction: number, index: number, }>;

export type EventSummary = {
/**
 * Its place in its transaction.
 */
index: number,
/**
 * For an event inside a payload, the payload's.
 */
offset: number,
/**
 * Where it starts in its inflated payload.
 */
innerOffset: number | null, code: number, name: string, bytes: number,
/**
 * When its statement began, in microseconds since 1970. The log has whole seconds.
 */
time: number,
/**
 * `schema.name`
 */
table: string | null, rows: number | null,
/**
 * Cut after 4 KiB, with an ellipsis.
 */
statement: string | null, };

export type EventTypeCount = { code: number, name: string, count: number, };

export type EventsRequest = Partial<{ transaction: number, start: number,
/**
 * 100 unless given.
 */
count?: number, }>;

/**
 * The fields of an error.
 */
export type Failure = {
/**
 * Never changes between releases.
 */
code: string, message: string, remedy: string, file: string | null, offset: number | null, };

export type FileSummary = { name: string,
/**
 * Its length, unwrapped.
 */
bytes: number,
/**
 * For a relay log, the source's. Null if the file's start is damaged.
 */
serverVersion: string | null,
/**
 * Of the server that wrote the file.
 */
serverId: number | null, checksums: boolean, relay: boolean,
/**
 * Whether its server had not closed it: it was still writing, or it crashed.
 */
inUse: boolean, wrapper: Wrapper | null, previousGtids: string, transactions: number, };

/**
 * Chooses whole transactions: those that meet every field given. An empty list is as none.
 */
export type Filter = {
/**
 * Committed at or after this, in microseconds since 1970.
 */
startTime?: number,
/**
 * Committed before this.
 */
stopTime?: number,
/**
 * Starting at or after this offset of the first file, or in a later file.
 */
startPosition?: number,
/**
 * Starting before this offset of the last file, or in an earlier file.
 */
stopPosition?: number, includeGtids?: string, excludeGtids?: string,
/**
 * This and the next two also choose among a transaction's rows.
 */
databases?: Array<string>,
/**
 * Each is `schema.name` or `name`.
 */
tables?: Array<string>, operations?: Array<FilterOperation>, size?: SizeRange,
/**
 * Only the transaction with this id.
 */
transaction?: number, };

/**
 * A kind of change.
 */
export type FilterOperation = "insert" | "update" | "delete" | "ddl" | "statement";

/**
 * Ties stay in log order.
 */
export type ListRequest = Partial<{ filter: Filter, sort: SortKey, descending: boolean, start: number,
/**
 * 100 unless given.
 */
count?: number, }>;

export type LocateRequest = Partial<{
/**
 * A GTID, any byte offset, or `file:offset`.
 */
target: string, filter: Filter, sort: SortKey, descending: boolean, }>;

export type Located = { transaction: Transaction,
/**
 * Its place in the list of that filter and order; null if the filter leaves it out.
 */
rank: number | null, };

/**
 * A way to measure a transaction.
 */
export type Metric = "bytes" | "uncompressedBytes" | "rows";

/**
 * What is known of a log that is still being read.
 */
export type Preview = { totals: Totals, timeline: Timeline, sizes: Sizes, };

/**
 * A fault in a log, or a notice about it.
 */
export type Problem = { code: string, file: string | null,
/**
 * Where the faulty event starts; 0 if the whole file is meant.
 */
offset: number, message: string, remedy: string,
/**
 * Where the skipped bytes start: at the start of the transaction that the fault is in.
 */
startOffset: number | null,
/**
 * Where reading went on, or the end of the file.
 */
endOffset: number | null,
/**
 * The commit times of the sound transactions on either side.
 */
startTime: number | null, endTime: number | null, };

/**
 * Where the time of opening a log went.
 */
export type Profile = {
/**
 * From start to end, by the clock on the wall.
 */
seconds: number, workers: number,
/**
 * Waiting for the file, and unwrapping it.
 */
reading: StageTime,
/**
 * The serial stage, with the checksums of large payloads.
 */
framing: StageTime, checksums: StageTime,
/**
 * Estimated from a sample of events. The bytes are the inflated ones.
 */
inflating: StageTime,
/**
 * Parsing events and walking their rows.
 */
rows: StageTime, };

export type Rate = {
/**
 * The mean of each bucket.
 */
perSecond: Array<number>,
/**
 * The busiest second of each bucket.
 */
peakPerSecond: Array<number>,
/**
 * The busiest second of all, and when it began.
 */
peak: number, peakTime: number, mean: number, };

/**
 * Both bounds are inclusive.
 */
export type SizeBin = { min: number, max: number, count: number, };

/**
 * The largest of `count` transactions that are close in time and size.
 */
export type SizePoint = { time: number, size: number, count: number, id: number, };

/**
 * Both bounds are inclusive.
 */
export type SizeRange = { metric: Metric, min?: number, max?: number, };

export type Sizes = { metric: Metric, count: number,
/**
 * Exact, by the nearest rank.
 */
p50: number, p99: number, max: number,
/**
 * From the smallest transaction's bin to the largest's.
 */
histogram: Array<SizeBin>, overTime: Array<SizePoint>, };

export type SizesRequest = Partial<{ filter: Filter, metric: Metric,
/**
 * The most points wanted across the plot over time; 600 unless given.
 */
buckets?: number, }>;

export type SortKey = "position" | "time" | "duration" | "bytes" | "uncompressedBytes" | "rows";

/**
 * The work of one stage. Seconds are summed over all workers.
 */
export type StageTime = { bytes: number, seconds: number, };

/**
 * `files`, `eventTypes`, `problems` and `notices` are of the whole log, whatever the filter.
 */
export type Summary = { formatVersion: number, files: Array<FileSummary>, transactions: number, rows: number, bytes: number, uncompressedBytes: number, events: number,
/**
 * The earliest and the latest commit, in microseconds since 1970.
 */
startTime: number | null, endTime: number | null, gtidSet: string, compression: Compression,
/**
 * The largest first.
 */
tables: Array<TableSummary>, eventTypes: Array<EventTypeCount>,
/**
 * Whether the figures leave out something that could not be read.
 */
partial: boolean, problems: Array<Problem>, notices: Array<Problem>, };

export type TableSummary = { schema: string, name: string, inserted: number, updated: number, deleted: number,
/**
 * Of the row images, inflated.
 */
bytes: number, transactions: number, };

export type Timeline = {
/**
 * When the first bucket begins, in microseconds since 1970.
 */
startTime: number, stepSeconds: number, transactions: Rate, rows: Rate,
/**
 * Bytes in the file.
 */
bytes: Rate, };

export type TimelineRequest = Partial<{ filter: Filter,
/**
 * The most points wanted; 600 unless given.
 */
buckets?: number, }>;

export type Totals = { transactions: number, rows: number, bytes: number, uncompressedBytes: number, events: number,
/**
 * The earliest and the latest commit, in microseconds since 1970.
 */
startTime: number | null, endTime: number | null, };

/**
 * Something notable about a transaction.
 */
export type Trait = "ddl" | "statements" | "compressed" | "savepoints" | "partlyRolledBack" | "rolledBack" | "xaPrepare" | "xaCommit" | "xaRollback" | "minimalImage" | "partialJson" | "nonTransactional" | "incident";

/**
 * An event group.
 */
export type Transaction = {
/**
 * Its place among the log's sound transactions, from 0.
 */
id: number, file: string, offset: number,
/**
 * Its length in the file.
 */
bytes: number,
/**
 * The same, with whatever is compressed counted at its inflated size.
 */
uncompressedBytes: number, gtid: string | null, rows: number,
/**
 * When it committed, in microseconds since 1970.
 */
time: number,
/**
 * From its first statement to its commit. The log has this in whole seconds only.
 */
durationMicros: number, events: number, traits: Array<Trait>, tables: Array<TransactionTable>, };

export type TransactionPage = {
/**
 * How many pass the filter.
 */
total: number, transactions: Array<Transaction>, };

/**
 * A transaction's rows in one table.
 */
export type TransactionTable = { schema: string, name: string, inserted: number, updated: number, deleted: number,
/**
 * Of the row images, inflated.
 */
bytes: number, };

/**
 * The compression around a whole file.
 */
export type Wrapper = "gzip" | "zstd";
