// Generated from the Rust types by crates/wasm/tests/types.rs.

/**
 * The same stream applied in two ways.
 */
export type ApplyBound = {
/**
 * A statement for each row, and a round trip for each statement.
 */
plain: ApplyWork,
/**
 * Multi-row statements, and as few round trips as the batch size allows.
 */
batched: ApplyWork, };

/**
 * What an applier asks of its target.
 */
export type ApplyWork = {
/**
 * Statements, not counting each transaction's begin, position update and commit.
 */
statements: number,
/**
 * Round trips.
 */
roundTrips: number,
/**
 * Commits.
 */
commits: number,
/**
 * The time spent in round trips.
 */
networkMicros: number,
/**
 * The time spent on statements and rows.
 */
executionMicros: number,
/**
 * The time spent in commits.
 */
commitMicros: number,
/**
 * The sum of the three.
 */
totalMicros: number, };

/**
 * The stream, the target and the costs of [`BatchedApply`].
 */
export type BatchSettings = Partial<{
/**
 * The time of one round trip to the target. Default: 200.
 */
roundTripMicros: number,
/**
 * The time to parse and plan one statement. Default: 30.
 */
statementMicros: number,
/**
 * The time to apply one row. Default: 20.
 */
rowMicros: number,
/**
 * The time to commit, which is mostly one sync to disk. Default: 1,000.
 */
fsyncMicros: number,
/**
 * The most SQL that is sent at once. Default: MySQL's `max_allowed_packet` of 64 MiB, less 64.
 */
batchBytes: number,
/**
 * The size at which the source sends a packet before the commit. Default: 250,000.
 */
packetBytes: number,
/**
 * The size above which the relay log takes no more packets. Default: 250,000.
 */
relayBytes: number,
/**
 * The most packets in the relay log. Default: 5,000.
 */
relayPackets: number, }>;

/**
 * What [`BatchedApply`] found.
 */
export type BatchedResult = {
/**
 * The source's transactions, DDL included.
 */
transactions: number,
/**
 * The rows applied.
 */
rows: number,
/**
 * The packets sent by the source.
 */
packets: number,
/**
 * An applier that keeps up, and so finds one packet at a time.
 */
caughtUp: ApplyBound,
/**
 * An applier that is behind, finds the relay log full, and merges the transactions in it.
 */
backlog: ApplyBound, };

/**
 * What a row change weighs in the buffer.
 */
export type ChangeCost = "postgres" | "postgres-full" | "binlog";

export type CommitGroups = {
/**
 * Null if the log does not tell.
 */
count: number | null,
/**
 * False for an estimate.
 */
exact: boolean, };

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

export type EngineComparison = { answer: string, state: EngineState, replay: Replay,
/**
 * GTIDs that the engine lacks and the log only mentions. For MariaDB, a star stands for the server id.
 */
notInTheseFiles: string,
/**
 * GTIDs that the engine lacks and that fall in a damaged stretch of the log, spelled in the same way.
 */
unreadable: string, onlyInEngine: string, };

export type EngineRequest = Partial<{
/**
 * MySQL's `gtid_executed`, or a MariaDB position.
 */
executed: string, }>;

export type EngineState = "level" | "behind" | "ahead" | "diverged" | "unknown";

/**
 * A transaction's or subtransaction's memory.
 */
export type EntrySize = {
/**
 * The top-level transaction.
 */
txn: number,
/**
 * The subtransaction, or 0.
 */
sub: number,
/**
 * Its own bytes in memory.
 */
bytes: number,
/**
 * What evicting it frees: for a top-level transaction, its subtransactions' bytes too.
 */
totalBytes: number, };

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
 * The buffer just before an eviction.
 */
export type Eviction = {
/**
 * Its place among all evictions, from 0.
 */
number: number,
/**
 * How many changes had been queued.
 */
changes: number,
/**
 * Bytes in memory.
 */
memory: number,
/**
 * What was evicted.
 */
victim: EntrySize,
/**
 * Why.
 */
reason: EvictionReason,
/**
 * Entries looked at to find it.
 */
visited: number,
/**
 * Open transactions and subtransactions, empty ones included.
 */
entries: number,
/**
 * The ten largest of them. Only top-level transactions compete for being streamed.
 */
largest: Array<EntrySize>, };

export type EvictionPolicy = "scan" | "heap" | "three-lists" | "good-enough" | "batch";

/**
 * Why a victim was chosen.
 */
export type EvictionReason = "largest" | "largestTransaction" | "large" | "oldest" | "inMemory" | "goodEnough" | "nextInBatch" | "other";

/**
 * What to write. JSON is JSON Lines.
 */
export type ExportFormat = "rowsJson" | "rowsCsv" | "rowsText" | "transactionsJson" | "transactionsCsv" | "tablesJson" | "tablesCsv" | "replaySql" | "undoSql" | "binlog";

/**
 * What the user should know before relying on an export.
 */
export type ExportReport = {
/**
 * Sentences. They hold names from the log.
 */
warnings: Array<string>, };

export type ExportRequest = Partial<{ format: ExportFormat, filter: Filter,
/**
 * For rows and SQL: only the rows that match.
 */
search?: RowSearch,
/**
 * For SQL: join rows into multi-row statements, and small transactions into larger ones.
 */
batch?: boolean,
/**
 * The most bytes in a joined statement; 1 MiB unless given.
 */
packetBytes?: number, }>;

/**
 * The fields of an error.
 */
export type Failure = {
/**
 * Never changes between releases.
 */
code: string, message: string, remedy: string, file: string | null, offset: number | null, };

export type FileEnd = { file: string, bytes: number,
/**
 * Whether the server closed the file.
 */
closed: boolean, ending: FileEnding,
/**
 * Where crash recovery would cut the file.
 */
validPosition: number,
/**
 * The bytes after that.
 */
tailBytes: number,
/**
 * The GTID of the transaction that the file ends in the middle of.
 */
tailGtid: string | null,
/**
 * The sound transactions in the tail, which there are after damage in mid-file.
 */
tailTransactions: number, };

export type FileEnding = "rotated" | "stopped" | "inUse" | "unmarked";

export type FileEnds = {
/**
 * About the last file.
 */
answer: string, files: Array<FileEnd>, };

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

export type Finding = { code: FindingCode, severity: Severity, title: string, evidence: string, advice: string,
/**
 * How many transactions it concerns.
 */
count: number,
/**
 * The ids of a few of them, the worst first.
 */
transactions: Array<number>, };

/**
 * What a finding is about, the most urgent first.
 */
export type FindingCode = "incident" | "xaInDoubt" | "gtidDuplicate" | "dropOrTruncate" | "gtidGap" | "hugeTransaction" | "noPrimaryKey" | "longTransaction" | "positionsPast4GiB" | "statementFormat" | "partialJson" | "minimalImage" | "compressedPayload" | "pastBinlogCache";

export type GapCause = "notLogged" | "otherFile" | "damage";

export type GridCell = {
/**
 * Null for SQL NULL.
 */
text: string | null,
/**
 * Whether the text is only the value's start.
 */
cut: boolean,
/**
 * Whether the value depends on a signedness, character set, label or document that is not known.
 */
ambiguous: boolean, };

export type GridColumn = { name: string,
/**
 * Whether it is known to be part of the primary key.
 */
key: boolean, generated: boolean, invisible: boolean, };

export type GridRow = { transaction: number,
/**
 * Its place among the transaction's rows that pass the filter.
 */
index: number,
/**
 * When its statement began, in microseconds since 1970. The log has whole seconds.
 */
time: number,
/**
 * A place in `tables`.
 */
table: number,
/**
 * A place in `statements`.
 */
statement: number | null, op: RowOperation, rolledBack: boolean,
/**
 * By column. A column that the image lacks is null, and so is the image that the operation lacks.
 */
before: Array<GridCell | null> | null, after: Array<GridCell | null> | null,
/**
 * The columns that an update changes, or sets without the log saying what they were.
 */
changed: Array<number>, };

export type GridTable = { schema: string, name: string, columns: Array<GridColumn>, names: NameSource,
/**
 * Why a definition of the table is not used. A clause with no full stop.
 */
rejection: string | null, };

/**
 * What [`GroupCommit`] found.
 */
export type GroupResult = {
/**
 * The commits whose group could be told.
 */
transactions: number,
/**
 * The commits whose group could not.
 */
unknownTransactions: number,
/**
 * The number of groups.
 */
groups: number,
/**
 * Whether there were commits and all of them came with [`GroupEvidence::CommitId`].
 */
exact: boolean,
/**
 * Groups by size, from size 1 to the largest.
 */
histogram: Array<GroupSizeBin>,
/**
 * Group sizes over time. A group is named by its first transaction.
 */
sizes: Trend,
/**
 * The cost of durability, without groups and, if there are any, with them.
 */
scenarios: Array<SyncScenario>, };

/**
 * The costs and thresholds of [`GroupCommit`].
 */
export type GroupSettings = Partial<{
/**
 * The time of one sync to disk. Default: 1,000.
 */
fsyncMicros: number,
/**
 * Commit timestamps further apart than this are in different groups. Default: 100.
 */
gapMicros: number, }>;

/**
 * The groups in a range of sizes.
 */
export type GroupSizeBin = {
/**
 * The smallest size in the range.
 */
min: number,
/**
 * The largest size in the range.
 */
max: number,
/**
 * The number of groups.
 */
groups: number,
/**
 * The first transaction of the first such group.
 */
transaction: number | null, };

export type GtidDuplicate = { gtid: string,
/**
 * The id of the transaction that used it first; null if that was before the open files.
 */
first: number | null, transaction: number, };

export type GtidGap = {
/**
 * For MariaDB, a star stands for the unknown server id.
 */
gtids: string, count: number, cause: GapCause,
/**
 * The id of the transaction whose number follows the gap.
 */
transaction: number, };

/**
 * Each list has the first 1,000 in log order.
 */
export type GtidGaps = { answer: string, gapCount: number, gaps: Array<GtidGap>, duplicateCount: number, duplicates: Array<GtidDuplicate>, };

export type GtidGapsRequest = Partial<{ filter: Filter, }>;

/**
 * The peak of one buffer.
 */
export type HeldBytes = {
/**
 * The bytes held.
 */
bytes: number,
/**
 * The transaction that put most into the buffer at one time.
 */
transaction: number | null, };

/**
 * How the changes of different transactions mix.
 */
export type Interleaving = "logged" | "recorded" | "clients";

export type LagRequest = Partial<{ filter: Filter, }>;

/**
 * A payload above the threshold.
 */
export type LargePayload = {
/**
 * The caller's number for its transaction.
 */
transaction: number,
/**
 * Its size once inflated.
 */
inflatedBytes: number,
/**
 * The bytes held if it is inflated whole.
 */
bufferedBytes: number,
/**
 * The bytes held if it is streamed.
 */
streamedBytes: number, };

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
 * A GTID, `file:offset` for any of its bytes, only the offset if there is one file, or `#` and its id plus one.
 */
target: string, filter: Filter, sort: SortKey, descending: boolean, }>;

export type Located = { transaction: Transaction,
/**
 * Its place in the list of that filter and order; null if the filter leaves it out.
 */
rank: number | null, };

/**
 * A stretch of the trace, shown by the moment at which memory was highest.
 */
export type MemorySample = {
/**
 * Bytes in memory at that moment.
 */
memory: number,
/**
 * The top-level transactions that held most of it, largest first.
 */
largest: Array<TransactionSize>,
/**
 * The last top-level transaction that had ended by then.
 */
lastEnded: number | null,
/**
 * Evictions in the whole stretch.
 */
evictions: number, };

/**
 * A way to measure a transaction.
 */
export type Metric = "bytes" | "uncompressedBytes" | "rows";

/**
 * Where a table's column names come from.
 */
export type NameSource = "tableMap" | "ddl" | "dump" | "unknown";

/**
 * What [`ParallelApply`] found.
 */
export type ParallelResult = {
/**
 * The transactions applied.
 */
transactions: number,
/**
 * The time that one worker needs when all transactions are waiting from the start.
 */
oneWorkerMicros: number,
/**
 * The same for the replica of the settings.
 */
applyMicros: number,
/**
 * The part of `apply_micros` in which only one worker had work.
 */
serialMicros: number,
/**
 * The transactions that ran alone for longest, longest first.
 */
serialTransactions: Array<SerialTransaction>,
/**
 * The gain from 1 to 64 workers, and for the number in the settings.
 */
curve: Array<SpeedUp>,
/**
 * Microseconds from arrival to commit, when each transaction arrives at its own time.
 */
lag: Trend,
/**
 * The same with one worker.
 */
oneWorkerLag: Trend, };

/**
 * The replica and the costs of [`ParallelApply`].
 */
export type ParallelSettings = Partial<{
/**
 * The number of workers, from 1 to [`Self::MAX_WORKERS`]. Default: 4.
 */
workers: number,
/**
 * Whether a worker waits to commit until all earlier transactions have. Default: true.
 */
preserveCommitOrder: boolean,
/**
 * The time to apply one row. Default: 20.
 */
rowMicros: number,
/**
 * The time to commit, which is mostly one sync to disk. Default: 1,000.
 */
fsyncMicros: number, }>;

/**
 * What [`PayloadMemory`] found.
 */
export type PayloadResult = {
/**
 * The number of payloads.
 */
payloads: number,
/**
 * The number of payloads above the threshold.
 */
streamedPayloads: number,
/**
 * The bytes held by a reader that inflates each payload whole.
 */
buffering: Trend,
/**
 * The bytes held by a reader that streams the payloads above the threshold.
 */
streaming: Trend,
/**
 * The largest payloads above the threshold, largest first.
 */
largest: Array<LargePayload>,
/**
 * The peak at thresholds from 64 KiB to 4 GiB.
 */
curve: Array<ThresholdPeak>, };

/**
 * The reader of [`PayloadMemory`].
 */
export type PayloadSettings = Partial<{
/**
 * A payload that inflates to more than this is streamed. Default: 128 MiB.
 */
thresholdBytes: number,
/**
 * The history that a streaming decompressor keeps. Default: 2 MiB, zstd's window at level 3.
 */
windowBytes: number, }>;

/**
 * The most that each buffer of the pipeline holds.
 */
export type PipelineMemory = {
/**
 * The ring: its events, their inflated form and their entries.
 */
ring: HeldBytes,
/**
 * The entries that the sink has collected and not yet handed to the store.
 */
transactionBuffer: HeldBytes,
/**
 * The store. It checks its size before it takes a flush, so it can pass its limit by a whole flush.
 */
store: HeldBytes,
/**
 * The sum of the three. Their peaks need not coincide, so this is an upper bound.
 */
totalBytes: number, };

/**
 * What [`StagedPipeline`] found.
 */
export type PipelineResult = {
/**
 * The events received.
 */
events: number,
/**
 * Their size on the wire.
 */
bytes: number,
/**
 * The rows in them.
 */
rows: number,
/**
 * The entries made.
 */
entries: number,
/**
 * Their size.
 */
entryBytes: number,
/**
 * The pace with the threads of the settings.
 */
throughput: Throughput,
/**
 * The pace with 1 to 32 threads, and with the number in the settings.
 */
curve: Array<Throughput>,
/**
 * What the pipeline holds if its consumer stops at the worst moment.
 */
memory: PipelineMemory, };

/**
 * The sizes and speeds of [`StagedPipeline`]. The default sizes are canal's.
 */
export type PipelineSettings = Partial<{
/**
 * The threads that parse rows, from 1 to [`Self::MAX_THREADS`]. Default: 4.
 */
threads: number,
/**
 * The slots of the ring, from 1 to [`Self::MAX_RING_SLOTS`]. Default: 256.
 */
ringSlots: number,
/**
 * The most entries that the store holds. Default: 16,384.
 */
storeEntries: number,
/**
 * The size from which the store takes no more. Default: 16 MiB.
 */
storeBytes: number,
/**
 * How fast events are received. Default: 117,000,000, a gigabit link.
 */
receiveBytesPerSecond: number,
/**
 * The time of the shallow parse of one event, and of sinking one entry, whatever its size. Default: 1.
 */
eventMicros: number,
/**
 * How fast the shallow parse puts out inflated bytes. Default: 1,000,000,000.
 */
inflateBytesPerSecond: number,
/**
 * How fast one thread puts out the bytes of row entries. Default: 60,000,000.
 */
parseBytesPerSecond: number,
/**
 * How fast the sink takes in the bytes of entries. Default: 500,000,000.
 */
sinkBytesPerSecond: number, }>;

/**
 * A stage of the pipeline.
 */
export type PipelineStage = "receive" | "shallowParse" | "rowParse" | "sink";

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
 * What a [recorded](super::Run::recorded) run saw.
 */
export type ReorderRecording = {
/**
 * How many changes of the trace each sample covers.
 */
changesPerSample: number,
/**
 * Memory along the trace, in at most 1024 samples.
 */
samples: Array<MemorySample>,
/**
 * The evictions that were asked for.
 */
evictions: Array<Eviction>,
/**
 * The 20 transactions that spilled or streamed most, largest first.
 */
spillers: Array<Spiller>, };

/**
 * A modelled result. Its own counters are those of the first policy at the request's limit.
 */
export type ReorderReport = {
/**
 * The smallest limit at which nothing is evicted, under any policy.
 */
noSpillLimit: number, assumptions: Array<string>,
/**
 * Every policy of the request, in its order.
 */
policies: Array<ReorderRun>,
/**
 * The first policy at other limits.
 */
curve: Array<ReorderRun>,
/**
 * For a log, a `txn` in here is a transaction's id.
 */
recording: ReorderRecording | null,
/**
 * For each of the recording's samples, the commit time that the log had reached.
 */
sampleTimes: Array<number | null>,
/**
 * For a log, the recording's spillers, in their order.
 */
transactions: Array<Transaction>, policy: EvictionPolicy,
/**
 * The limit.
 */
memory: number, streaming: boolean,
/**
 * Transactions and subtransactions that were spilled.
 */
spillTxns: number,
/**
 * Times that a transaction or subtransaction was spilled.
 */
spillCount: number,
/**
 * Bytes spilled, by their cost in memory.
 */
spillBytes: number,
/**
 * Top-level transactions that were streamed before their end.
 */
streamTxns: number,
/**
 * Times that a transaction was streamed, its last pass at commit included.
 */
streamCount: number,
/**
 * Bytes streamed.
 */
streamBytes: number,
/**
 * Top-level transactions sent downstream.
 */
totalTxns: number,
/**
 * Bytes sent downstream, at commit or by streaming.
 */
totalBytes: number,
/**
 * The most memory in use. It passes the limit by up to one change, as the check follows the change.
 */
peakMemory: number,
/**
 * The most transactions and subtransactions open at once.
 */
peakEntries: number,
/**
 * Victims chosen.
 */
evictions: number,
/**
 * Entries looked at to choose the victims.
 */
entriesVisited: number,
/**
 * Changes queued.
 */
changes: number,
/**
 * The cost of all changes queued.
 */
queuedBytes: number,
/**
 * Bytes dropped by aborts before they were sent.
 */
discardedBytes: number,
/**
 * Bytes of open transactions, in memory or on disk.
 */
pendingBytes: number, };

/**
 * The settings of a reorder buffer, and the assumptions that turn a log into a trace for it.
 */
export type ReorderRequest = Partial<{
/**
 * The transactions to use. Each is used whole.
 */
filter: Filter, interleaving: Interleaving,
/**
 * How many clients the interleaving `clients` has. Default 8.
 */
clients: number, subtransactions: Subtransactions, cost: ChangeCost,
/**
 * The memory limit. Default 64 MiB.
 */
memory: number,
/**
 * Stream the largest transaction downstream instead of spilling.
 */
streaming: boolean,
/**
 * The first gives the result, the recording and the curve; the others are run beside it. Default `heap`.
 */
policies: Array<EvictionPolicy>,
/**
 * The share of the limit that `good-enough` accepts. Default 0.1.
 */
goodEnoughShare: number,
/**
 * The share of the limit that `batch` frees. Default 0.5.
 */
batchShare: number,
/**
 * Other memory limits to run, for the curve.
 */
limits: Array<number>,
/**
 * Without `limits`, how many to choose, up to the one at which nothing spills. Takes a second pass.
 */
curve: number,
/**
 * Record memory over time, and the transactions that spill most.
 */
record: boolean,
/**
 * Also record the buffer's contents at this many evictions.
 */
evictionCount: number,
/**
 * The first of those, counted from 0.
 */
firstEviction: number, }>;

/**
 * The counters of one policy at one limit.
 */
export type ReorderRun = { policy: EvictionPolicy,
/**
 * The limit.
 */
memory: number, streaming: boolean,
/**
 * Transactions and subtransactions that were spilled.
 */
spillTxns: number,
/**
 * Times that a transaction or subtransaction was spilled.
 */
spillCount: number,
/**
 * Bytes spilled, by their cost in memory.
 */
spillBytes: number,
/**
 * Top-level transactions that were streamed before their end.
 */
streamTxns: number,
/**
 * Times that a transaction was streamed, its last pass at commit included.
 */
streamCount: number,
/**
 * Bytes streamed.
 */
streamBytes: number,
/**
 * Top-level transactions sent downstream.
 */
totalTxns: number,
/**
 * Bytes sent downstream, at commit or by streaming.
 */
totalBytes: number,
/**
 * The most memory in use. It passes the limit by up to one change, as the check follows the change.
 */
peakMemory: number,
/**
 * The most transactions and subtransactions open at once.
 */
peakEntries: number,
/**
 * Victims chosen.
 */
evictions: number,
/**
 * Entries looked at to choose the victims.
 */
entriesVisited: number,
/**
 * Changes queued.
 */
changes: number,
/**
 * The cost of all changes queued.
 */
queuedBytes: number,
/**
 * Bytes dropped by aborts before they were sent.
 */
discardedBytes: number,
/**
 * Bytes of open transactions, in memory or on disk.
 */
pendingBytes: number, };

/**
 * The transactions of the log that the engine lacks.
 */
export type Replay = { transactions: number, rows: number, bytes: number,
/**
 * As a filter's `includeGtids`, this selects exactly them.
 */
gtids: string, };

export type ReplicationReport<Figures> = {
/**
 * One sentence.
 */
answer: string, assumptions: Array<string>,
/**
 * From the first commit to the last.
 */
spanMicros: number, result: Figures, };

export type ReplicationRequest<Settings> = Partial<{ filter: Filter, settings: Settings, }>;

export type RestorePoint = { answer: string,
/**
 * The id of the first transaction that is left out, and its GTID and commit time.
 */
transaction: number, gtid: string | null, time: number, file: string,
/**
 * Where it starts.
 */
position: number,
/**
 * Where it ends.
 */
resumePosition: number,
/**
 * All that was logged before it: a GTID set, or a MariaDB position.
 */
gtidSet: string,
/**
 * The XA transactions that are prepared and not settled at that moment.
 */
preparedXids: Array<string>,
/**
 * A shell command that prints the open files up to there as SQL.
 */
command: string,
/**
 * Makes a replica stop there. Null without GTIDs.
 */
replicaStatement: string | null, };

export type RestoreRequest = Partial<{
/**
 * The first transaction to leave out: a GTID, a position, or `file:position`.
 */
before: string, }>;

export type RowOperation = "insert" | "update" | "delete";

export type RowPage = {
/**
 * The transaction's rows that pass the filter.
 */
total: number, rows: Array<GridRow>, tables: Array<GridTable>,
/**
 * The statements that changed the rows, where the server logs them. Cut after 16 KiB, with an ellipsis.
 */
statements: Array<string>, };

export type RowPageRequest = Partial<{ transaction: number,
/**
 * Only its databases, tables and operations count.
 */
filter: Filter, start: number,
/**
 * 100 unless given.
 */
count?: number,
/**
 * Where a cell's text is cut; 1,024 unless given.
 */
cellBytes?: number, }>;

/**
 * A row matches if either of its images does. ASCII letters match in either case.
 */
export type RowSearch = {
/**
 * As `rows` shows it. With a column, `NULL` also finds SQL NULL.
 */
value: string,
/**
 * Look only in the column of this name, or at this position, such as `@2`.
 */
column?: string,
/**
 * Look only at the primary key, with commas between the values of its columns. The first column
 * stands in for a key that is not known.
 */
key?: boolean,
/**
 * Find the value inside longer ones too.
 */
contains?: boolean, };

export type SearchRequest = Partial<{ search: RowSearch, filter: Filter,
/**
 * How many rows to return: 200 unless given, and 2,000 at most. All are counted.
 */
limit?: number, }>;

export type SearchResult = {
/**
 * How many row changes match.
 */
total: number,
/**
 * The first of them, in log order. They name no statement.
 */
rows: Array<GridRow>, tables: Array<GridTable>, };

/**
 * A transaction that kept all other workers idle.
 */
export type SerialTransaction = {
/**
 * The caller's number for it.
 */
transaction: number,
/**
 * How long it was the only one at work.
 */
aloneMicros: number, };

export type Severity = "critical" | "warning" | "info";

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
 * How many times faster than one worker a number of workers is.
 */
export type SpeedUp = {
/**
 * The number of workers.
 */
workers: number,
/**
 * With commits in log order.
 */
ordered: number,
/**
 * With commits in any order. `None` for commit ids, under which commits are always in order.
 */
unordered: number | null, };

/**
 * What one top-level transaction and its subtransactions added to the counters.
 */
export type Spiller = {
/**
 * The transaction.
 */
txn: number,
/**
 * The cost of all its changes.
 */
bytes: number,
/**
 * Times spilled.
 */
spillCount: number,
/**
 * Bytes spilled.
 */
spillBytes: number,
/**
 * Times streamed.
 */
streamCount: number,
/**
 * Bytes streamed.
 */
streamBytes: number, };

/**
 * The share of the time, from 0 to 1, for which each stage is busy.
 */
export type StageLoad = {
/**
 * Of [`PipelineStage::Receive`].
 */
receive: number,
/**
 * Of [`PipelineStage::ShallowParse`].
 */
shallowParse: number,
/**
 * Of [`PipelineStage::RowParse`], as the mean of its threads.
 */
rowParse: number,
/**
 * Of [`PipelineStage::Sink`].
 */
sink: number, };

/**
 * The work of one stage. Seconds are summed over all workers.
 */
export type StageTime = { bytes: number, seconds: number, };

/**
 * Where subtransactions begin.
 */
export type Subtransactions = "none" | "savepoints" | "statement" | "row";

/**
 * `files`, `eventTypes`, `problems` and `notices` are of the whole log, whatever the filter.
 */
export type Summary = { formatVersion: number, files: Array<FileSummary>, transactions: number, rows: number, bytes: number, uncompressedBytes: number, events: number,
/**
 * The earliest and the latest commit, in microseconds since 1970.
 */
startTime: number | null, endTime: number | null,
/**
 * If it has more than 10,000 runs, as under a filter it may, it is cut and ends with `…`.
 */
gtidSet: string, compression: Compression,
/**
 * The largest first.
 */
tables: Array<TableSummary>, commitGroups: CommitGroups,
/**
 * The most urgent first.
 */
findings: Array<Finding>, eventTypes: Array<EventTypeCount>,
/**
 * Whether the figures leave out something that could not be read.
 */
partial: boolean, problems: Array<Problem>, notices: Array<Problem>, };

/**
 * One way of making commits durable.
 */
export type SyncScenario = {
/**
 * Whether commits share syncs as they did in the log.
 */
grouped: boolean,
/**
 * Whether the engine syncs its prepare too (internal XA), or the log alone is the source of truth.
 */
engineSynced: boolean,
/**
 * Syncs for each transaction.
 */
syncsPerTransaction: number,
/**
 * The commit rate at which the disk does nothing but sync, one sync after another.
 */
commitsPerSecond: number, };

export type TableSummary = { schema: string, name: string, inserted: number, updated: number, deleted: number,
/**
 * Of the row images, inflated.
 */
bytes: number, transactions: number, };

/**
 * A streaming reader's peak memory at one threshold.
 */
export type ThresholdPeak = {
/**
 * The threshold.
 */
thresholdBytes: number,
/**
 * The peak.
 */
peakBytes: number, };

/**
 * The pace of a pipeline whose source and consumer never keep it waiting.
 */
export type Throughput = {
/**
 * The threads that parse rows.
 */
threads: number,
/**
 * The time for all events.
 */
totalMicros: number,
/**
 * Rows for each second.
 */
rowsPerSecond: number,
/**
 * Received bytes for each second.
 */
bytesPerSecond: number,
/**
 * How busy each stage is.
 */
load: StageLoad,
/**
 * The stage that sets the pace. `None` if no stage is busy 80% of the time, because they wait for each
 * other: the ring is too small, or a few events are most of the work.
 */
limit: PipelineStage | null, };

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
 * A top-level transaction's memory, that of its subtransactions included.
 */
export type TransactionSize = {
/**
 * The transaction.
 */
txn: number,
/**
 * Bytes in memory.
 */
bytes: number, };

/**
 * A transaction's rows in one table.
 */
export type TransactionTable = { schema: string, name: string, inserted: number, updated: number, deleted: number,
/**
 * Of the row images, inflated.
 */
bytes: number, };

/**
 * A quantity over time, at a resolution that fits a chart.
 */
export type Trend = {
/**
 * The largest value.
 */
max: number,
/**
 * The first transaction with the largest value. `None` if nothing was recorded.
 */
maxTransaction: number | null,
/**
 * The mean of all values.
 */
mean: number,
/**
 * The length of the stretch that one point stands for.
 */
stepMicros: number,
/**
 * At most 600 points in order of time. A stretch without values has none.
 */
points: Array<TrendPoint>, };

/**
 * The values of one stretch of a [`Trend`].
 */
export type TrendPoint = {
/**
 * When the stretch's first value was recorded.
 */
time: number,
/**
 * The largest value.
 */
max: number,
/**
 * The mean value.
 */
mean: number,
/**
 * The first transaction with the largest value.
 */
transaction: number, };

/**
 * The compression around a whole file.
 */
export type Wrapper = "gzip" | "zstd";

export type XaReport = { answer: string,
/**
 * All of them, oldest first.
 */
inDoubt: Array<XaTransaction>, settledCount: number,
/**
 * The page that was asked for, of those that stayed prepared longest first.
 */
settled: Array<XaTransaction>, };

export type XaRequest = Partial<{ filter: Filter,
/**
 * Which of the settled transactions to list.
 */
start: number, count?: number, }>;

export type XaState = "inDoubt" | "committed" | "rolledBack" | "settledElsewhere";

export type XaTransaction = {
/**
 * In hex, as the server logs it.
 */
xid: string,
/**
 * The same with its text readable, where it is text.
 */
name: string, state: XaState,
/**
 * The id of the transaction that prepared it; null if that is not in the open files.
 */
prepare: number | null,
/**
 * The id of the transaction that committed it or rolled it back.
 */
outcome: number | null, prepareTime: number | null, rows: number | null,
/**
 * From the prepare to the outcome or, in doubt, to the last transaction of the log.
 */
preparedMicros: number | null, commitStatement: string, rollbackStatement: string, };
