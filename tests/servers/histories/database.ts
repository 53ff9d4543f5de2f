/** The database `shop` on a server, as histories change it and read it. */

import assert from "node:assert";
import type { Connection, FieldPacket, RowDataPacket, TypeCastField } from "mysql2/promise";
import type { MySql } from "../harness/index.ts";

export interface Step {
  /** Only `rows` are in row format alone, and change only `table`. A `dump` has no SQL. */
  kind: "rows" | "mistake" | "statements" | "ddl" | "dump";
  sql: string;
  table?: string;
}

export interface Column {
  name: string;
  /** As it can stand in an ALTER TABLE. */
  type: string;
  isGenerated: boolean;
}

export type Row = Record<string, string | null>;

const BINARY = 63;
const STRING_TYPES = [15, 249, 250, 251, 252, 253, 254];

export class Database {
  #sessions: Partial<Record<"row" | "statement", Connection>> = {};

  constructor(readonly server: MySql) {}

  /** Ends the sessions, with their settings and temporary tables, and makes the database anew. */
  async reset(setup: string[]): Promise<void> {
    await Promise.all(Object.values(this.#sessions).map((session) => session.end()));
    this.#sessions = { row: await this.server.session(), statement: await this.server.session() };
    await this.query("DROP DATABASE IF EXISTS shop; CREATE DATABASE shop; USE shop; SET sql_mode = ''");
    await this.#session("statement").query("USE shop; SET sql_mode = '', binlog_format = STATEMENT");
    for (const sql of setup) await this.run({ kind: "ddl", sql });
  }

  #session(format: "row" | "statement"): Connection {
    return this.#sessions[format] ?? assert.fail("reset() opens the sessions");
  }

  async query(sql: string): Promise<Record<string, string>[]> {
    return (await this.#session("row").query<RowDataPacket[]>(sql))[0];
  }

  /** Whether the server ran all of it. What ran before an error stays, and is the same each time. */
  run({ kind, sql }: Step): Promise<boolean> {
    return this.#session(kind === "statements" ? "statement" : "row")
      .query(sql)
      .then(
        () => true,
        (error: unknown) =>
          error instanceof Error && "sqlState" in error ? false : assert.fail(error as Error),
      );
  }

  async tables(): Promise<string[]> {
    const found = await this.query("SHOW FULL TABLES WHERE Table_type != 'SEQUENCE'");
    return found.map((row) => String(Object.values(row)[0]));
  }

  async columns(table: string): Promise<Column[]> {
    const columns = await this.query(`SHOW FULL COLUMNS FROM ${table}`);
    return columns.map(({ Field = "", Type = "", Collation, Null, Extra = "" }) => ({
      name: Field,
      type: `${Type}${Collation ? ` COLLATE ${Collation}` : ""}${Null === "NO" ? " NOT NULL" : ""}`,
      isGenerated: /(STORED|VIRTUAL) GENERATED/.test(Extra),
    }));
  }

  async definition(table: string): Promise<string> {
    return (await this.query(`SHOW CREATE TABLE ${table}`))[0]?.["Create Table"] ?? "";
  }

  /** Each cell as `binlogscope rows` is to show it. */
  async rows(table: string): Promise<Row[]> {
    const options = { sql: `SELECT * FROM ${table}`, typeCast: (field: TypeCastField) => field.buffer() };
    const [rows, fields] = await this.#session("row").query<RowDataPacket[]>(options);
    const text = (cell: Buffer | null, { characterSet, columnType = 0 }: FieldPacket) =>
      cell &&
      (characterSet === BINARY && STRING_TYPES.includes(columnType)
        ? `0x${cell.toString("hex").toUpperCase()}`
        : cell.toString());
    return rows.map((cells) =>
      Object.fromEntries(
        fields.map((field) => [field.name, text(cells[field.name] as Buffer | null, field)]),
      ),
    );
  }

  /** Every table's definition and rows, as text that is equal if they are. */
  async contents(): Promise<string> {
    const lines = [];
    for (const table of await this.tables()) {
      lines.push((await this.definition(table)).replace(/ AUTO_INCREMENT=\d+/, ""));
      lines.push(...(await this.rows(table)).map((row) => JSON.stringify(row)).sort());
    }
    return lines.join("\n");
  }
}
