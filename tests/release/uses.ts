/** What programs written against a release do with it. A new release adds to these lists. */

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type * as Package from "binlogscope";
import { ROOT } from "../../scripts/programs.ts";

const FIXTURES = join(ROOT, "tests/fixtures");
/** The page's sample as it was released. */
const SAMPLE = "../release/sample.binlog";
const VALUES = "mariadb-values-dump.binlog --schema mariadb-values-dump.schema.sql";

const COMMAND_LINES = [
  `summary ${SAMPLE} --json`,
  `summary sets/mysql84-relay --workers 2 --json`,
  `summary unreadable/mysqlbinlog-output.txt --json`,
  `transactions ${SAMPLE} --sort uncompressed-bytes --limit 2 --json`,
  `transactions ${SAMPLE} --size-in rows --min-size 1k --max-size 49k --json`,
  `transactions ${SAMPLE} -d shop -t orders --operation update,ddl --start-position 500,000 --json`,
  `transactions mariadb-concurrent.binlog --include-gtids 0-1-100..102 --exclude-gtids 0-1-100 --json`,
  `transactions ${SAMPLE} --start-datetime 2020-01-01 --stop-datetime 2100-01-01 --stop-position 9000 --json`,
  `rows ${VALUES} --json`,
  `rows ${VALUES} --csv`,
  `rows ${SAMPLE} --table orders --key 7 --json`,
  `rows ${SAMPLE} --find lace --column status --contains --json`,
  `slice ${SAMPLE} --at #43`,
  `slice ${SAMPLE} --at #43 --command`,
  `recovery sets/mysql84-xa --before #3 --settled 2 --json`,
  `recovery mariadb-concurrent.binlog --executed 0-1-300 --json`,
  `simulate reorder reorder-orders.binlog --memory 64kB --clients 4 --policy heap,batch --curve 2 --json`,
  `simulate reorder reorder-orders.binlog --subtransactions row --cost binlog --export-trace`,
  `simulate reorder --trace reorder-few-subs.jsonl --memory 64kB --streaming --limits 1MB --json`,
  `simulate reorder --scenario 1000 --memory 64kB --evictions 1 --first-eviction 1 --record --json`,
  `simulate group-commit mariadb-concurrent.binlog --fsync-micros 500 --gap-micros 50 --json`,
  `simulate parallel-apply mysql84-replica.binlog --workers 8 --any-commit-order --row-micros 5 --json`,
  `simulate batched-apply ${SAMPLE} --batch-size 1MB --relay-size 100k --round-trip-micros 100 --json`,
  `simulate payload-memory ${SAMPLE} --threshold 1MB --json`,
  `simulate staged-pipeline ${SAMPLE} --threads 2 --ring-slots 64 --store-size 1MB --sink-speed 100 --json`,
];

const SUBCOMMANDS = ["summary", "transactions", "rows", "sql", "slice", "recovery"].concat(
  ["reorder", "group-commit", "parallel-apply", "batched-apply", "payload-memory", "staged-pipeline"].map(
    (model) => `simulate ${model}`,
  ),
);

const digest = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest("hex");

/** The flags of each subcommand, and the exit status and output of each command line. */
export function useCommand(program: string): Record<string, unknown> {
  const run = (line: string) => spawnSync(program, line.split(" "), { cwd: FIXTURES, maxBuffer: 1 << 30 });
  const flags = SUBCOMMANDS.map((name) => {
    const help = run(`${name} --help`).stdout.toString();
    const found = [...help.matchAll(/^ +(?:(-\w), )?(--[\w-]+)/gm)].flatMap((match) => match.slice(1));
    return [`${name} --help`, Object.fromEntries(found.filter(Boolean).map((flag) => [flag, true]))];
  });
  const outputs = COMMAND_LINES.map((line) => {
    const { status, stdout } = run(line);
    const lines = stdout.toString().split("\n").slice(0, -1);
    const output = line.endsWith("--json") ? lines.map((json): unknown => JSON.parse(json)) : digest(stdout);
    return [line, { status, output }];
  });
  return Object.fromEntries([...flags, ...outputs]) as Record<string, unknown>;
}

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}

/** The package's names, and the answer of each call. */
export async function usePackage(engine: typeof Package): Promise<Record<string, unknown>> {
  const sample = join(FIXTURES, SAMPLE);
  const log = await engine.open(sample, { workers: 2, onProgress: () => undefined, signal: undefined });
  const filter = { tables: ["shop.orders"], databases: [], startTime: undefined, stopPosition: 600_000 };
  const exported = async (stream: AsyncIterable<Uint8Array>) => digest(Buffer.concat(await all(stream)));
  const calls = {
    names: Object.fromEntries(Object.keys(engine).map((name) => [name, true])),
    summary: log.summary(filter),
    transactions: all(log.transactions({ size: { metric: "rows", min: 200 } })),
    list: log.list({ sort: "bytes", descending: true, start: 1, count: 1_000_000 }),
    locate: log.locate({ target: "#43", filter, sort: "time" }),
    timeline: log.timeline({ buckets: 2 }),
    sizes: log.sizes({ metric: "rows", buckets: 100_000 }),
    ddl: log.ddl(),
    events: log.events({ transaction: 42, count: 3 }),
    event: log.event({ transaction: 42, index: 1 }),
    rows: all(log.rows(filter)),
    rowPage: log.rowPage({ transaction: 42, cellBytes: 4 }),
    search: log.search({ search: { value: "7", key: true }, filter, limit: 5000 }),
    export: exported(log.export({ format: "tablesCsv", filter }, { reuseBuffers: false })),
    exportTransactions: exported(log.export({ format: "binlog", filter: { transaction: 42 } })),
    checkExport: log.checkExport({ format: "replaySql", filter, batch: true, packetBytes: 2 ** 30 }),
    checkDefaultExport: log.checkExport({}),
    mysqlbinlogCommand: log.mysqlbinlogCommand({ transaction: 42 }),
    reorder: log.reorder({ filter, memory: 4096, interleaving: "recorded", record: true }),
    reorderScenario: log.reorderScenario(100, { memory: 4096, policies: ["good-enough"] }),
    reorderTrace: log.reorderTrace(join(FIXTURES, "reorder-many-subs.jsonl"), { memory: 65536 }),
    exportTrace: exported(log.exportTrace({ filter })),
    groupCommit: log.groupCommit({ settings: { gapMicros: 10 } }),
    parallelApply: log.parallelApply({ filter, settings: { workers: 1024 } }),
    batchedApply: log.batchedApply({ filter, settings: { packetBytes: 1000, relayPackets: 2 } }),
    payloadMemory: log.payloadMemory({ settings: { windowBytes: 1000 } }),
    stagedPipeline: log.stagedPipeline({ filter, settings: { eventMicros: 2 } }),
    replicaLag: log.replicaLag(),
    fileEnds: log.fileEnds(),
    xa: log.xa({ start: 0, count: 1 }),
    gtidGaps: log.gtidGaps({ filter }),
    compareEngine: log.compareEngine({ executed: "" }),
    restorePoint: log.restorePoint({ before: "#43" }),
    parseSize: log.parseSize("1M"),
    parseTime: log.parseTime("2024-02-29 13:45"),
    profile: log.profile().then(({ rows, memory }) => ({ hasRows: rows.bytes > 0, hasMemory: memory > 0 })),
    error: log.locate({ target: "#999999" }).catch((error: Package.BinlogError) => ({ ...error })),
    decode: all(engine.decode([readFileSync(sample).subarray(0, 20_000)], { events: true, name: "x" })),
  };
  const answers = await Promise.all(Object.entries(calls).map(async ([name, call]) => [name, await call]));
  await log.close();
  return JSON.parse(JSON.stringify(Object.fromEntries(answers))) as Record<string, unknown>;
}
