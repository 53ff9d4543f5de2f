import { strictEqual } from "node:assert";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "../../scripts/programs.ts";
import type { MySql } from "../servers/harness/index.ts";

export const FIXTURES = join(ROOT, "tests/fixtures");

export type Operation = "inserted" | "updated" | "deleted";
export type RowCounts = Record<string, Record<Operation, number>>;

export interface TransactionAnswer {
  offset: number;
  bytes: number;
  gtid: string | null;
  rows: number;
}

export interface Answers {
  tables: RowCounts;
  transactions: TransactionAnswer[];
}

const OPERATIONS: Record<string, Operation> = { INSERT: "inserted", UPDATE: "updated", DELETE: "deleted" };

/** MySQL's plain, anonymous and tagged GTID events, and MariaDB's. */
const GTID_EVENTS = [33, 34, 42, 162];
/** Stop, Rotate, Format_description, Previous_gtids, Binlog_checkpoint and Gtid_list belong to no group. */
const FILE_EVENTS = [3, 4, 15, 35, 161, 163];

export function countRows(tables: RowCounts, table: string, operation: Operation, rows: number): void {
  (tables[table] ??= { inserted: 0, updated: 0, deleted: 0 })[operation] += rows;
}

/** Where each GTID event starts and how far its group reaches, from the event headers alone. */
function groupsIn(log: Buffer): TransactionAnswer[] {
  const groups: TransactionAnswer[] = [];
  let group: TransactionAnswer | undefined;
  for (let offset = 4; offset < log.length;) {
    const code = log.readUInt8(offset + 4);
    const length = log.readUInt32LE(offset + 9);
    if (GTID_EVENTS.includes(code)) groups.push((group = { offset, bytes: 0, gtid: null, rows: 0 }));
    if (FILE_EVENTS.includes(code)) group = undefined;
    if (group) group.bytes += length;
    offset += length;
  }
  return groups;
}

/** What the server's own binlog tool finds in a log. */
export async function answersFor(server: MySql, path: string, { rows = true } = {}): Promise<Answers> {
  const transactions = groupsIn(await readFile(path));
  const flags = [
    "--base64-output=DECODE-ROWS",
    `--local-load=${server.folder}`,
    ...(rows ? ["--verbose"] : []),
  ];
  const listing = await server.mysqlbinlog(...flags, path);

  const tables: RowCounts = {};
  let groups = 0;
  for (const line of listing.toString().split("\n")) {
    // Not by the "# at" lines: inside a compressed payload they name the offset of the next group.
    if (/^#\d{6} .*\t(Anonymous_)?GTID\s/.test(line)) groups += 1;
    const current = transactions[groups - 1];
    if (!current) continue;
    const gtid = /^SET @@SESSION.GTID_NEXT= '([0-9a-f]{8}-.+)'|^#\d.*\sGTID (\d+-\d+-\d+)/.exec(line);
    if (gtid) current.gtid = gtid[1] ?? gtid[2] ?? null;
    const [, verb = "", schema, name] = /^### (\w+) (?:INTO |FROM )?`(.+)`\.`(.+)`$/.exec(line) ?? [];
    const operation = OPERATIONS[verb];
    if (operation) {
      current.rows += 1;
      countRows(tables, `${schema}.${name}`, operation, 1);
    }
  }
  strictEqual(groups, transactions.length, `The tool and the headers disagree on the groups in ${path}`);
  return { tables, transactions };
}

/** Writes `NAME.json` among the fixtures. */
export async function saveAnswers(name: string, answers: object): Promise<void> {
  await writeFile(join(FIXTURES, `${name}.json`), `${JSON.stringify(answers)}\n`);
}

/** Records `NAME.binlog` among the fixtures, with its answers. */
export async function recordFixture(server: MySql, name: string, work: Parameters<MySql["record"]>[1]) {
  const path = await server.record(join(FIXTURES, `${name}.binlog`), work);
  await saveAnswers(name, await answersFor(server, path));
  return path;
}
