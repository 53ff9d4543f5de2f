/** Two databases with the same good work. `shop` also gets the mistakes, and `twin` is not logged. */

import assert from "node:assert";
import type { Connection, ResultSetHeader, RowDataPacket } from "mysql2/promise";
import type { MySql } from "../harness/index.ts";
import type { Random } from "../random.ts";

export class Twins {
  /** The GTIDs of the mistakes. */
  readonly mistakes: string[] = [];
  /** All that `shop` has run. */
  readonly history: string[] = [];
  #second = 1_700_000_000;

  private constructor(
    private readonly server: MySql,
    private readonly random: Random,
    private readonly shop: Connection,
    private readonly twin: Connection,
  ) {}

  static async create(server: MySql, random: Random, setup: string): Promise<Twins> {
    const [shop, twin] = [await server.session(), await server.session()];
    await twin.query("SET sql_log_bin = 0");
    for (const [name, session] of Object.entries({ shop, twin })) {
      await session.query(`SET sql_mode = '', timestamp = 1700000000; DROP DATABASE IF EXISTS ${name};
        CREATE DATABASE ${name} CHARACTER SET utf8mb4; USE ${name}; ${setup}`);
    }
    return new Twins(server, random, shop, twin);
  }

  /** Several transactions often share a second. */
  async #tick(): Promise<void> {
    this.#second += this.random.below(2);
    for (const session of [this.shop, this.twin]) await session.query(`SET timestamp = ${this.#second}`);
  }

  /** What the statements would do, or null if they fail. */
  async #effect(session: Connection, statements: string[]): Promise<string | null> {
    await session.query("BEGIN");
    const counts = [];
    try {
      for (const sql of statements) counts.push((await session.query<ResultSetHeader>(sql))[0].affectedRows);
      return counts.some((count) => count > 0) ? counts.join() : null;
    } catch (error) {
      return error instanceof Error && "sqlState" in error ? null : assert.fail(error as Error);
    } finally {
      await session.query("ROLLBACK");
    }
  }

  /** Runs a transaction in one of the forms that a log can give it. `undone` is work that is rolled back. */
  async #commit(statements: string[], undone: string): Promise<void> {
    const body = statements.join("; ");
    const xa = (work: string, end: string) =>
      `XA START 'x'; ${work}; XA END 'x'; XA PREPARE 'x'; XA ${end} 'x'`;
    const forms = [`BEGIN; ${body}; COMMIT`, xa(body, "COMMIT")];
    if (await this.#effect(this.shop, [undone])) {
      forms.push(`BEGIN; SAVEPOINT s; ${undone}; ROLLBACK TO s; ${body}; COMMIT`);
      forms.push(`${xa(undone, "ROLLBACK")}; BEGIN; ${body}; COMMIT`);
    }
    const compression = this.server.isMariaDb ? "GLOBAL log_bin_compress" : "binlog_transaction_compression";
    if (this.server.name !== "mysql57") await this.shop.query(`SET ${compression} = ${this.random.below(2)}`);
    const sql = this.random.pick(forms);
    this.history.push(`SET timestamp = ${this.#second}; ${sql};`);
    await this.shop.query(sql);
  }

  /** Good work counts only if it means the same with the mistakes and without. */
  async work(statement: string, undone: string): Promise<void> {
    await this.#tick();
    const effect = await this.#effect(this.shop, [statement]);
    if (effect === null || effect !== (await this.#effect(this.twin, [statement]))) return;
    // A write of the value that a cell has already is not logged, so no repair can know of it.
    const [, table, column, value, where] =
      /^UPDATE (typed) SET (c\d) = (.*), touched = .* (WHERE .*)/.exec(statement) ?? [];
    if (table && !(await this.#effect(this.shop, [`UPDATE ${table} SET ${column} = ${value} ${where}`])))
      return;
    await this.#commit([statement], undone);
    await this.twin.query(statement);
  }

  async err(statements: string[], undone: string): Promise<void> {
    await this.#tick();
    if (!(await this.#effect(this.shop, statements))) return;
    this.history.push("-- The mistake:");
    await this.#commit(statements, undone);
    this.mistakes.push(await this.server.lastGtid());
  }

  async alter(sql: string): Promise<void> {
    this.history.push(`${sql};`);
    for (const session of [this.shop, this.twin]) await session.query(sql);
  }

  /** A line for each row, with the bytes of its values. */
  async contents(database: "shop" | "twin"): Promise<string[]> {
    const [tables] = await this.twin.query<RowDataPacket[]>(
      `SELECT table_name AS name, GROUP_CONCAT(column_name ORDER BY ordinal_position) AS list
       FROM information_schema.columns WHERE table_schema = '${database}' GROUP BY table_name`,
    );
    const lines = [];
    for (const { name, list } of tables as { name: string; list: string }[]) {
      const cells = list.split(",").map((column) => `CAST(${column} AS BINARY) AS ${column}`);
      const [rows] = await this.twin.query<RowDataPacket[]>(
        `SELECT ${cells.join()} FROM ${database}.${name}`,
      );
      const text = (cell: unknown) => (cell instanceof Buffer ? cell.toString("latin1") : cell);
      lines.push(...rows.map((row) => `${name} ${JSON.stringify(Object.values(row).map(text))}`));
    }
    return lines.sort();
  }

  async close(): Promise<void> {
    await Promise.all([this.shop.end(), this.twin.end()]);
  }
}
