declare function open$1(sources: OneOrMany<Source>, options?: OpenOptions): Promise<Log>;
export declare class BinlogError extends Error {
    readonly name = "BinlogError";
    readonly code: string;
    readonly remedy: string;
    readonly file: string | null;
    readonly offset: number | null;
    constructor({ code, message, remedy, file, offset }: Failure);
}
export declare class Decoder {
    #private;
    push(chunk: Uint8Array): Generator<DecodedItem, void, undefined>;
    finish(): Generator<DecodedItem, void, undefined>;
    close(): void;
}
export declare class Log {
    #private;
    summary(filter?: Filter): Promise<Summary>;
    transactions(filter?: Filter, options?: CallOptions): AsyncGenerator<Transaction, void, undefined>;
    list(request?: ListRequest): Promise<TransactionPage>;
    locate(request: LocateRequest): Promise<Located>;
    timeline(request?: TimelineRequest): Promise<Timeline>;
    sizes(request?: SizesRequest): Promise<Sizes>;
    ddl(request?: DdlRequest): Promise<DdlPage>;
    events(request: EventsRequest, options?: CallOptions): Promise<EventPage>;
    event(request: EventRequest, options?: CallOptions): Promise<EventDetail>;
    rows(filter?: Filter, options?: CallOptions): AsyncGenerator<RowChange, void, undefined>;
    rowPage(request: RowPageRequest, options?: CallOptions): Promise<RowPage>;
    search(request: SearchRequest, options?: CallOptions): Promise<SearchResult>;
    export(request: ExportRequest, options?: StreamOptions): ReadableStream<Uint8Array<ArrayBuffer>>;
    checkExport(request: ExportRequest, options?: CallOptions): Promise<ExportReport>;
    mysqlbinlogCommand(filter?: Filter): Promise<string>;
    reorder(request?: ReorderRequest, options?: CallOptions): Promise<ReorderReport>;
    reorderScenario(subtransactions: number, request?: ReorderRequest, options?: CallOptions): Promise<ReorderReport>;
    reorderTrace(trace: Source, request?: ReorderRequest, options?: CallOptions): Promise<ReorderReport>;
    exportTrace(request?: ReorderRequest, options?: StreamOptions): ReadableStream<Uint8Array<ArrayBuffer>>;
    groupCommit(request?: ReplicationRequest<GroupSettings>, options?: CallOptions): Promise<ReplicationReport<GroupResult>>;
    parallelApply(request?: ReplicationRequest<ParallelSettings>, options?: CallOptions): Promise<ReplicationReport<ParallelResult>>;
    batchedApply(request?: ReplicationRequest<BatchSettings>, options?: CallOptions): Promise<ReplicationReport<BatchedResult>>;
    payloadMemory(request?: ReplicationRequest<PayloadSettings>, options?: CallOptions): Promise<ReplicationReport<PayloadResult>>;
    stagedPipeline(request?: ReplicationRequest<PipelineSettings>, options?: CallOptions): Promise<ReplicationReport<PipelineResult>>;
    replicaLag(request?: LagRequest, options?: CallOptions): Promise<ReplicationReport<Trend>>;
    fileEnds(): Promise<FileEnds>;
    xa(request?: XaRequest): Promise<XaReport>;
    gtidGaps(request?: GtidGapsRequest): Promise<GtidGaps>;
    compareEngine(request: EngineRequest): Promise<EngineComparison>;
    restorePoint(request: RestoreRequest): Promise<RestorePoint>;
    setSchema(schema: OneOrMany<Schema>): Promise<void>;
    profile(): Promise<Profile & {
        memory: number;
    }>;
    parseSize(text: string): Promise<number>;
    parseTime(text: string): Promise<number>;
    close(): Promise<void>;
}
export declare function createDecoder(options?: DecoderOptions): Promise<Decoder>;
export declare function decode(stream: ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | Iterable<Uint8Array>, options?: DecoderOptions & {
    signal?: AbortSignal;
}): AsyncGenerator<DecodedItem, void, undefined>;
export declare function prewarm(assets?: Assets): void;
export interface Assets {
    wasmUrl?: string | URL;
    workerUrl?: string | URL;
}
export interface CallOptions {
    signal?: AbortSignal;
    onProgress?: (progress: Progress) => void;
}
export interface DecoderOptions {
    events?: boolean;
    rows?: boolean;
    schema?: Schema;
    name?: string;
    wasmUrl?: Assets["wasmUrl"];
}
export interface OpenOptions extends Assets, CallOptions {
    schema?: OneOrMany<Schema>;
    workers?: number;
}
export interface Progress {
    done: number;
    total: number;
    preview: Preview | null;
}
export interface RowChange {
    schema: string;
    table: string;
    op: "insert" | "update" | "delete";
    before: RowImage | null;
    after: RowImage | null;
    ambiguous?: string[];
    rolledBack?: true;
    transaction: number;
    offset: number;
    time: number;
    gtid: string | null;
}
export interface StreamOptions extends CallOptions {
    reuseBuffers?: boolean;
}
export type ApplyBound = {
    plain: ApplyWork;
    batched: ApplyWork;
};
export type ApplyWork = {
    statements: number;
    roundTrips: number;
    commits: number;
    networkMicros: number;
    executionMicros: number;
    commitMicros: number;
    totalMicros: number;
};
export type BatchSettings = Partial<{
    roundTripMicros: number;
    statementMicros: number;
    rowMicros: number;
    fsyncMicros: number;
    batchBytes: number;
    packetBytes: number;
    relayBytes: number;
    relayPackets: number;
}>;
export type BatchedResult = {
    transactions: number;
    rows: number;
    packets: number;
    caughtUp: ApplyBound;
    backlog: ApplyBound;
};
export type ChangeCost = "postgres" | "postgres-full" | "binlog";
export type CommitGroups = {
    count: number | null;
    exact: boolean;
};
export type Compression = {
    transactions: number;
    bytes: number;
    uncompressedBytes: number;
};
export type DdlPage = {
    total: number;
    statements: Array<DdlStatement>;
};
export type DdlRequest = Partial<{
    filter: Filter;
    start: number;
    count?: number;
}>;
export type DdlStatement = {
    transaction: number;
    time: number;
    file: string;
    offset: number;
    gtid: string | null;
    schema: string;
    text: string;
};
export type DecodedItem = {
    type: "transaction";
    transaction: Transaction;
} | {
    type: "event";
    event: EventSummary;
} | {
    type: "row";
    row: RowChange;
} | {
    type: "damage";
    error: BinlogError;
};
export type EngineComparison = {
    answer: string;
    state: EngineState;
    replay: Replay;
    notInTheseFiles: string;
    unreadable: string;
    onlyInEngine: string;
};
export type EngineRequest = Partial<{
    executed: string;
}>;
export type EngineState = "level" | "behind" | "ahead" | "diverged" | "unknown";
export type EntrySize = {
    txn: number;
    sub: number;
    bytes: number;
    totalBytes: number;
};
export type EventDetail = {
    fields: Array<EventField>;
    hex: string;
    bytes: number;
};
export type EventField = {
    name: string;
    value: string;
};
export type EventPage = {
    total: number;
    events: Array<EventSummary>;
};
export type EventRequest = Partial<{
    transaction: number;
    index: number;
}>;
export type EventSummary = {
    index: number;
    offset: number;
    innerOffset: number | null;
    code: number;
    name: string;
    bytes: number;
    time: number;
    table: string | null;
    rows: number | null;
    statement: string | null;
};
export type EventTypeCount = {
    code: number;
    name: string;
    count: number;
};
export type EventsRequest = Partial<{
    transaction: number;
    start: number;
    count?: number;
}>;
export type Eviction = {
    number: number;
    changes: number;
    memory: number;
    victim: EntrySize;
    reason: EvictionReason;
    visited: number;
    entries: number;
    largest: Array<EntrySize>;
};
export type EvictionPolicy = "scan" | "heap" | "three-lists" | "good-enough" | "batch";
export type EvictionReason = "largest" | "largestTransaction" | "large" | "oldest" | "inMemory" | "goodEnough" | "nextInBatch" | "other";
export type ExportFormat = "rowsJson" | "rowsCsv" | "rowsText" | "transactionsJson" | "transactionsCsv" | "tablesJson" | "tablesCsv" | "replaySql" | "undoSql" | "binlog";
export type ExportReport = {
    warnings: Array<string>;
};
export type ExportRequest = Partial<{
    format: ExportFormat;
    filter: Filter;
    search?: RowSearch;
    batch?: boolean;
    packetBytes?: number;
}>;
export type Failure = {
    code: string;
    message: string;
    remedy: string;
    file: string | null;
    offset: number | null;
};
export type FileEnd = {
    file: string;
    bytes: number;
    closed: boolean;
    ending: FileEnding;
    validPosition: number;
    tailBytes: number;
    tailGtid: string | null;
    tailTransactions: number;
};
export type FileEnding = "rotated" | "stopped" | "inUse" | "unmarked";
export type FileEnds = {
    answer: string;
    files: Array<FileEnd>;
};
export type FileSummary = {
    name: string;
    bytes: number;
    serverVersion: string | null;
    serverId: number | null;
    checksums: boolean;
    relay: boolean;
    inUse: boolean;
    wrapper: Wrapper | null;
    previousGtids: string;
    transactions: number;
};
export type Filter = {
    startTime?: number;
    stopTime?: number;
    startPosition?: number;
    stopPosition?: number;
    includeGtids?: string;
    excludeGtids?: string;
    databases?: Array<string>;
    tables?: Array<string>;
    operations?: Array<FilterOperation>;
    size?: SizeRange;
    transaction?: number;
};
export type FilterOperation = "insert" | "update" | "delete" | "ddl" | "statement";
export type Finding = {
    code: FindingCode;
    severity: Severity;
    title: string;
    evidence: string;
    advice: string;
    count: number;
    transactions: Array<number>;
};
export type FindingCode = "incident" | "xaInDoubt" | "gtidDuplicate" | "dropOrTruncate" | "gtidGap" | "hugeTransaction" | "noPrimaryKey" | "longTransaction" | "positionsPast4GiB" | "statementFormat" | "partialJson" | "minimalImage" | "compressedPayload" | "pastBinlogCache";
export type GapCause = "notLogged" | "otherFile" | "damage";
export type GridCell = {
    text: string | null;
    cut: boolean;
    ambiguous: boolean;
};
export type GridColumn = {
    name: string;
    key: boolean;
    generated: boolean;
    invisible: boolean;
};
export type GridRow = {
    transaction: number;
    index: number;
    time: number;
    table: number;
    statement: number | null;
    op: RowOperation;
    rolledBack: boolean;
    before: Array<GridCell | null> | null;
    after: Array<GridCell | null> | null;
    changed: Array<number>;
};
export type GridTable = {
    schema: string;
    name: string;
    columns: Array<GridColumn>;
    names: NameSource;
    rejection: string | null;
};
export type GroupResult = {
    transactions: number;
    unknownTransactions: number;
    groups: number;
    exact: boolean;
    histogram: Array<GroupSizeBin>;
    sizes: Trend;
    scenarios: Array<SyncScenario>;
};
export type GroupSettings = Partial<{
    fsyncMicros: number;
    gapMicros: number;
}>;
export type GroupSizeBin = {
    min: number;
    max: number;
    groups: number;
    transaction: number | null;
};
export type GtidDuplicate = {
    gtid: string;
    first: number | null;
    transaction: number;
};
export type GtidGap = {
    gtids: string;
    count: number;
    cause: GapCause;
    transaction: number;
};
export type GtidGaps = {
    answer: string;
    gapCount: number;
    gaps: Array<GtidGap>;
    duplicateCount: number;
    duplicates: Array<GtidDuplicate>;
};
export type GtidGapsRequest = Partial<{
    filter: Filter;
}>;
export type HeldBytes = {
    bytes: number;
    transaction: number | null;
};
export type Interleaving = "logged" | "recorded" | "clients";
export type LagRequest = Partial<{
    filter: Filter;
}>;
export type LargePayload = {
    transaction: number;
    inflatedBytes: number;
    bufferedBytes: number;
    streamedBytes: number;
};
export type ListRequest = Partial<{
    filter: Filter;
    sort: SortKey;
    descending: boolean;
    start: number;
    count?: number;
}>;
export type LocateRequest = Partial<{
    target: string;
    filter: Filter;
    sort: SortKey;
    descending: boolean;
}>;
export type Located = {
    transaction: Transaction;
    rank: number | null;
};
export type MemorySample = {
    memory: number;
    largest: Array<TransactionSize>;
    lastEnded: number | null;
    evictions: number;
};
export type Metric = "bytes" | "uncompressedBytes" | "rows";
export type NameSource = "tableMap" | "ddl" | "dump" | "unknown";
export type ParallelResult = {
    transactions: number;
    oneWorkerMicros: number;
    applyMicros: number;
    serialMicros: number;
    serialTransactions: Array<SerialTransaction>;
    curve: Array<SpeedUp>;
    lag: Trend;
    oneWorkerLag: Trend;
};
export type ParallelSettings = Partial<{
    workers: number;
    preserveCommitOrder: boolean;
    rowMicros: number;
    fsyncMicros: number;
}>;
export type PayloadResult = {
    payloads: number;
    streamedPayloads: number;
    buffering: Trend;
    streaming: Trend;
    largest: Array<LargePayload>;
    curve: Array<ThresholdPeak>;
};
export type PayloadSettings = Partial<{
    thresholdBytes: number;
    windowBytes: number;
}>;
export type PipelineMemory = {
    ring: HeldBytes;
    transactionBuffer: HeldBytes;
    store: HeldBytes;
    totalBytes: number;
};
export type PipelineResult = {
    events: number;
    bytes: number;
    rows: number;
    entries: number;
    entryBytes: number;
    throughput: Throughput;
    curve: Array<Throughput>;
    memory: PipelineMemory;
};
export type PipelineSettings = Partial<{
    threads: number;
    ringSlots: number;
    storeEntries: number;
    storeBytes: number;
    receiveBytesPerSecond: number;
    eventMicros: number;
    inflateBytesPerSecond: number;
    parseBytesPerSecond: number;
    sinkBytesPerSecond: number;
}>;
export type PipelineStage = "receive" | "shallowParse" | "rowParse" | "sink";
export type Preview = {
    totals: Totals;
    timeline: Timeline;
    sizes: Sizes;
};
export type Problem = {
    code: string;
    file: string | null;
    offset: number;
    message: string;
    remedy: string;
    startOffset: number | null;
    endOffset: number | null;
    startTime: number | null;
    endTime: number | null;
};
export type Profile = {
    seconds: number;
    workers: number;
    reading: StageTime;
    framing: StageTime;
    checksums: StageTime;
    inflating: StageTime;
    rows: StageTime;
};
export type Rate = {
    perSecond: Array<number>;
    peakPerSecond: Array<number>;
    peak: number;
    peakTime: number;
    mean: number;
};
export type ReorderRecording = {
    changesPerSample: number;
    samples: Array<MemorySample>;
    evictions: Array<Eviction>;
    spillers: Array<Spiller>;
};
export type ReorderReport = {
    noSpillLimit: number;
    assumptions: Array<string>;
    policies: Array<ReorderRun>;
    curve: Array<ReorderRun>;
    recording: ReorderRecording | null;
    sampleTimes: Array<number | null>;
    transactions: Array<Transaction>;
    policy: EvictionPolicy;
    memory: number;
    streaming: boolean;
    spillTxns: number;
    spillCount: number;
    spillBytes: number;
    streamTxns: number;
    streamCount: number;
    streamBytes: number;
    totalTxns: number;
    totalBytes: number;
    peakMemory: number;
    peakEntries: number;
    evictions: number;
    entriesVisited: number;
    changes: number;
    queuedBytes: number;
    discardedBytes: number;
    pendingBytes: number;
};
export type ReorderRequest = Partial<{
    filter: Filter;
    interleaving: Interleaving;
    clients: number;
    subtransactions: Subtransactions;
    cost: ChangeCost;
    memory: number;
    streaming: boolean;
    policies: Array<EvictionPolicy>;
    goodEnoughShare: number;
    batchShare: number;
    limits: Array<number>;
    curve: number;
    record: boolean;
    evictionCount: number;
    firstEviction: number;
}>;
export type ReorderRun = {
    policy: EvictionPolicy;
    memory: number;
    streaming: boolean;
    spillTxns: number;
    spillCount: number;
    spillBytes: number;
    streamTxns: number;
    streamCount: number;
    streamBytes: number;
    totalTxns: number;
    totalBytes: number;
    peakMemory: number;
    peakEntries: number;
    evictions: number;
    entriesVisited: number;
    changes: number;
    queuedBytes: number;
    discardedBytes: number;
    pendingBytes: number;
};
export type Replay = {
    transactions: number;
    rows: number;
    bytes: number;
    gtids: string;
};
export type ReplicationReport<Figures> = {
    answer: string;
    assumptions: Array<string>;
    spanMicros: number;
    result: Figures;
};
export type ReplicationRequest<Settings> = Partial<{
    filter: Filter;
    settings: Settings;
}>;
export type RestorePoint = {
    answer: string;
    transaction: number;
    gtid: string | null;
    time: number;
    file: string;
    position: number;
    resumePosition: number;
    gtidSet: string;
    preparedXids: Array<string>;
    command: string;
    replicaStatement: string | null;
};
export type RestoreRequest = Partial<{
    before: string;
}>;
export type RowImage = Record<string, string | null>;
export type RowOperation = "insert" | "update" | "delete";
export type RowPage = {
    total: number;
    rows: Array<GridRow>;
    tables: Array<GridTable>;
    statements: Array<string>;
};
export type RowPageRequest = Partial<{
    transaction: number;
    filter: Filter;
    start: number;
    count?: number;
    cellBytes?: number;
}>;
export type RowSearch = {
    value: string;
    column?: string;
    key?: boolean;
    contains?: boolean;
};
export type Schema = Blob | ArrayBuffer | Uint8Array | string;
export type SearchRequest = Partial<{
    search: RowSearch;
    filter: Filter;
    limit?: number;
}>;
export type SearchResult = {
    total: number;
    rows: Array<GridRow>;
    tables: Array<GridTable>;
};
export type SerialTransaction = {
    transaction: number;
    aloneMicros: number;
};
export type Severity = "critical" | "warning" | "info";
export type SizeBin = {
    min: number;
    max: number;
    count: number;
};
export type SizePoint = {
    time: number;
    size: number;
    count: number;
    id: number;
};
export type SizeRange = {
    metric: Metric;
    min?: number;
    max?: number;
};
export type Sizes = {
    metric: Metric;
    count: number;
    p50: number;
    p99: number;
    max: number;
    histogram: Array<SizeBin>;
    overTime: Array<SizePoint>;
};
export type SizesRequest = Partial<{
    filter: Filter;
    metric: Metric;
    buckets?: number;
}>;
export type SortKey = "position" | "time" | "duration" | "bytes" | "uncompressedBytes" | "rows";
export type Source = Blob | ArrayBuffer | Uint8Array | string;
export type SpeedUp = {
    workers: number;
    ordered: number;
    unordered: number | null;
};
export type Spiller = {
    txn: number;
    bytes: number;
    spillCount: number;
    spillBytes: number;
    streamCount: number;
    streamBytes: number;
};
export type StageLoad = {
    receive: number;
    shallowParse: number;
    rowParse: number;
    sink: number;
};
export type StageTime = {
    bytes: number;
    seconds: number;
};
export type Subtransactions = "none" | "savepoints" | "statement" | "row";
export type Summary = {
    formatVersion: number;
    files: Array<FileSummary>;
    transactions: number;
    rows: number;
    bytes: number;
    uncompressedBytes: number;
    events: number;
    startTime: number | null;
    endTime: number | null;
    gtidSet: string;
    compression: Compression;
    tables: Array<TableSummary>;
    commitGroups: CommitGroups;
    findings: Array<Finding>;
    eventTypes: Array<EventTypeCount>;
    partial: boolean;
    problems: Array<Problem>;
    notices: Array<Problem>;
};
export type SyncScenario = {
    grouped: boolean;
    engineSynced: boolean;
    syncsPerTransaction: number;
    commitsPerSecond: number;
};
export type TableSummary = {
    schema: string;
    name: string;
    inserted: number;
    updated: number;
    deleted: number;
    bytes: number;
    transactions: number;
};
export type ThresholdPeak = {
    thresholdBytes: number;
    peakBytes: number;
};
export type Throughput = {
    threads: number;
    totalMicros: number;
    rowsPerSecond: number;
    bytesPerSecond: number;
    load: StageLoad;
    limit: PipelineStage | null;
};
export type Timeline = {
    startTime: number;
    stepSeconds: number;
    transactions: Rate;
    rows: Rate;
    bytes: Rate;
};
export type TimelineRequest = Partial<{
    filter: Filter;
    buckets?: number;
}>;
export type Totals = {
    transactions: number;
    rows: number;
    bytes: number;
    uncompressedBytes: number;
    events: number;
    startTime: number | null;
    endTime: number | null;
};
export type Trait = "ddl" | "statements" | "compressed" | "savepoints" | "partlyRolledBack" | "rolledBack" | "xaPrepare" | "xaCommit" | "xaRollback" | "minimalImage" | "partialJson" | "nonTransactional" | "incident";
export type Transaction = {
    id: number;
    file: string;
    offset: number;
    bytes: number;
    uncompressedBytes: number;
    gtid: string | null;
    rows: number;
    time: number;
    durationMicros: number;
    events: number;
    traits: Array<Trait>;
    tables: Array<TransactionTable>;
};
export type TransactionPage = {
    total: number;
    transactions: Array<Transaction>;
};
export type TransactionSize = {
    txn: number;
    bytes: number;
};
export type TransactionTable = {
    schema: string;
    name: string;
    inserted: number;
    updated: number;
    deleted: number;
    bytes: number;
};
export type Trend = {
    max: number;
    maxTransaction: number | null;
    mean: number;
    stepMicros: number;
    points: Array<TrendPoint>;
};
export type TrendPoint = {
    time: number;
    max: number;
    mean: number;
    transaction: number;
};
export type Wrapper = "gzip" | "zstd";
export type XaReport = {
    answer: string;
    inDoubt: Array<XaTransaction>;
    settledCount: number;
    settled: Array<XaTransaction>;
};
export type XaRequest = Partial<{
    filter: Filter;
    start: number;
    count?: number;
}>;
export type XaState = "inDoubt" | "committed" | "rolledBack" | "settledElsewhere";
export type XaTransaction = {
    xid: string;
    name: string;
    state: XaState;
    prepare: number | null;
    outcome: number | null;
    prepareTime: number | null;
    rows: number | null;
    preparedMicros: number | null;
    commitStatement: string;
    rollbackStatement: string;
};
type OneOrMany<T> = T | Iterable<T>;
export { open$1 as open, };
export {};
