/** Random tables, DDL, row changes and session settings, chosen by what the server has at the time. */

import type { Random } from "../random.ts";
import type { Column, Database, Step } from "./database.ts";

const TYPES = [
  "INT",
  "INT",
  "INT UNSIGNED",
  "BIGINT",
  "TINYINT UNSIGNED NOT NULL",
  "YEAR",
  "DECIMAL(8,2)",
  "DATETIME(6)",
  "TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP",
  "VARCHAR(20)",
  "VARCHAR(20) CHARACTER SET latin1",
  "VARCHAR(900) CHARACTER SET utf8mb4",
  "CHAR(6)",
  "BINARY(6)",
  "TEXT",
  "TEXT CHARACTER SET utf8mb4",
  "BLOB",
  "ENUM('new','paid','sent')",
  "SET('a','b','c')",
];

const TEXTS = ["'cup'", "'Cup'", "'très'", "'*/; --'", "'a\\\\''b'", "''", "'x\\r\\ny'", "'\u202Eab'"];

const SETTINGS = [
  "time_zone = '+05:30'",
  "time_zone = '-03:00'",
  "timestamp = 1700000000.25",
  "sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT'",
  "sql_mode = 'NO_BACKSLASH_ESCAPES'",
  "sql_mode = 'NO_AUTO_CREATE_USER'",
  "lc_time_names = 'de_DE'",
  "explicit_defaults_for_timestamp = 0",
  "explicit_defaults_for_timestamp = 1",
  "foreign_key_checks = 0",
  "sql_auto_is_null = 1",
  "check_constraint_checks = 0",
  "collation_connection = 'latin1_german2_ci'",
  "default_collation_for_utf8mb4 = 'utf8mb4_general_ci'",
  "character_set_collations = 'utf8mb4=utf8mb4_bin,latin1=latin1_german2_ci'",
];

export class Steps {
  #names = 0;

  constructor(
    private readonly random: Random,
    private readonly database: Database,
  ) {}

  #name(prefix: string): string {
    return `${prefix}${++this.#names}`;
  }

  #value({ type }: Column): string {
    if (!type.includes("NOT NULL") && this.random.below(8) === 0) return "NULL";
    if (/^(enum|set)/.test(type)) return String(1 + this.random.below(3));
    if (/^(datetime|timestamp|date)/.test(type)) return `'2024-0${1 + this.random.below(9)}-01 10:00:00.5'`;
    if (/^year/.test(type)) return String(2000 + this.random.below(30));
    if (/^(tinyint|int|bigint|decimal)/.test(type))
      return String(
        this.random.below(5) ? this.random.below(40) : type.includes("unsigned") ? 4_000_000_000 : -7,
      );
    return /binary|blob/.test(type)
      ? this.random.pick(["X'FF00'", "X'61'", "X'0027'"])
      : this.random.pick(TEXTS);
  }

  #body(): string {
    const columns = Array.from(
      { length: 1 + this.random.below(3) },
      () => `${this.#name("c")} ${this.random.pick(TYPES)}`,
    );
    const id = this.#name("c");
    const extra = this.random.pick([
      ...Array<string>(6).fill(`, PRIMARY KEY (${id})`),
      "",
      "",
      `, UNIQUE (${id})`,
      `, PRIMARY KEY (${id}), ${this.#name("g")} BIGINT AS (${id} * 2) STORED`,
      ` /*M! , s DATE DEFAULT '2020-01-01', e DATE DEFAULT '2030-01-01', PERIOD FOR p (s, e), UNIQUE (${id}, p WITHOUT OVERLAPS) */`,
      ` /*M! , ${this.#name("c")} TEXT UNIQUE */`,
    ]);
    return `(${columns.toSpliced(this.random.below(2), 0, `${id} INT NOT NULL`).join(", ")}${extra})`;
  }

  createTable(): Step {
    return { kind: "ddl", sql: `CREATE TABLE ${this.#name("t")} ${this.#body()}` };
  }

  async #table() {
    const table = this.random.pick(await this.database.tables());
    const columns = (await this.database.columns(table)).filter(({ isGenerated }) => !isGenerated);
    return { table, columns, column: this.random.pick(columns), other: this.random.pick(columns) };
  }

  async rows(kind: "rows" | "mistake", insertsOnly = false): Promise<Step> {
    const { table, columns, column, other } = await this.#table();
    const row = () => `(${columns.map((each) => this.#value(each)).join(", ")})`;
    const insert = `INSERT IGNORE INTO ${table} (${columns.map(({ name }) => name).join(", ")}) VALUES ${row()}, ${row()}`;
    const some = this.random.pick(["", " LIMIT 1", ` WHERE ${other.name} IS NOT NULL LIMIT 2`]);
    const update = `UPDATE IGNORE ${table} SET ${column.name} = ${this.#value(column)}${some}`;
    const choices = [insert, insert, update, update, `DELETE FROM ${table} LIMIT 1`];
    // A column that sets itself must do so alike in a twin.
    return {
      kind,
      table,
      sql: `SET timestamp = ${1_700_000_000 + this.random.below(1000)}; ${insertsOnly ? insert : this.random.pick(choices)}`,
    };
  }

  async statements(): Promise<Step> {
    const { table, column, other } = await this.#table();
    const values = [
      "NOW(6)",
      "MONTHNAME(NOW())",
      "'a' || 'b'",
      "'a\\b'",
      "COLLATION(CONVERT('a' USING utf8mb4))",
    ];
    const sql = this.random.pick([
      `SET ${this.random.pick(SETTINGS)}`,
      // The twin that judges an undo runs at another time.
      `SET timestamp = 1700000500.123456, ${this.random.pick(SETTINGS)}; UPDATE /* why */ ${table} SET ${column.name} = ${this.random.pick(values)} -- end`,
      // Until a session leaves it, MariaDB gives a table its database's old character set, and does not log that.
      `USE mysql; USE shop; SET ${this.random.pick(SETTINGS)}; CREATE TABLE ${this.#name("t")} (a INT, b TIMESTAMP, c TEXT CHARACTER SET utf8mb4)`,
      `SET @v = ${this.#value(column)}; UPDATE ${table} SET ${column.name} = @v`,
      `CREATE TEMPORARY TABLE ${table} (${column.name} INT, x INT); ALTER TABLE ${table} MODIFY x INT FIRST`,
      `ALTER TABLE ${table} MODIFY ${other.name} ${other.type} FIRST`,
      `DROP TEMPORARY TABLE IF EXISTS ${table}`,
    ]);
    return { kind: "statements", sql };
  }

  async ddl(): Promise<Step> {
    const { table, columns, column, other } = await this.#table();
    const place = () => this.random.pick(["", " FIRST", ` AFTER ${other.name}`]);
    const add = () =>
      `ADD ${this.#name("c")} ${this.random.pick(TYPES).replace(/ ON UPDATE.*/, "")}${place()}`;
    const move = () => `MODIFY ${column.name} ${column.type}${place()}`;
    const changed = column.type
      .replace(/^(enum|set)\(/, `$1('${this.#name("l")}',`)
      .replace(/^int(\(\d+\))?( unsigned)?/, (_, __, unsigned) =>
        this.random.pick(["bigint", unsigned ? "int" : "int unsigned"]),
      )
      .replace(/COLLATE (\w+)/, (_, old) =>
        old.startsWith("latin1") ? "CHARSET utf8mb4" : "CHARSET latin1",
      );
    const clause = this.random.pick([
      add,
      add,
      add,
      move,
      () => `${add()}, ${move()}`,
      () => `MODIFY ${column.name} ${changed}`,
      () => `MODIFY ${column.name} ${changed}`,
      () => `MODIFY ${table}.${column.name} ${column.type} /*M! FIRST */`,
      () => `CHANGE ${column.name} ${this.#name("c")} ${column.type}`,
      () => `RENAME COLUMN ${column.name} TO ${this.#name("c")}`,
      () =>
        `CHANGE ${column.name} ${other.name} ${column.type}, CHANGE ${other.name} ${column.name} ${other.type}`,
      () => (columns.length > 2 ? `DROP ${column.name}` : add()),
      () => `ADD IF NOT EXISTS ${this.random.pick([column.name, this.#name("c")])} INT FIRST`,
      () => `ADD ${this.random.pick(["PRIMARY KEY", "UNIQUE", `KEY ${this.#name("k")}`])} (${column.name})`,
      () => "DROP PRIMARY KEY",
      () => `CONVERT TO CHARACTER SET ${this.random.pick(["latin1", "utf8mb4"])}`,
      () => "DEFAULT CHARSET cp1251, ENGINE = InnoDB",
    ]);
    const names = columns.map(({ name }) => name).join(", ");
    const migrate = (shadow: string, old: string) =>
      `ALTER TABLE ${shadow} ${this.random.pick([add, move])()}; #trigger INSERT INTO ${shadow} (${names}) SELECT ${names} FROM ${table};
       RENAME TABLE ${table} TO ${old}, ${shadow} TO ${table}; DROP TABLE ${old}`;
    const trigger = `CREATE TRIGGER pt_osc_shop_${table}_ins AFTER INSERT ON ${table} FOR EACH ROW REPLACE INTO _${table}_new (${column.name}) VALUES (NEW.${column.name});`;
    const copy = (await this.database.definition(table)).replace(table, `_${table}_new`);
    const others = [
      () => this.createTable().sql,
      () =>
        `CREATE TABLE IF NOT EXISTS ${this.random.pick([table, table.toUpperCase(), this.#name("t")])} ${this.#body()}`,
      () => `CREATE TABLE ${this.#name("t")} LIKE ${table}`,
      () => `DROP TABLE ${table}; CREATE TABLE ${table} ${this.#body()}`,
      () => `RENAME TABLE ${table} TO ${this.#name("t")}`,
      () => `TRUNCATE ${table}`,
      () => `ALTER DATABASE shop CHARACTER SET ${this.random.pick(["latin1", "utf8mb4"])}`,
      () =>
        `CREATE TABLE _${table}_gho LIKE ${table}; ${migrate(`_${table}_gho`, `_${table}_del`).replace("#trigger", "")}`,
      () => `${copy}; ${migrate(`_${table}_new`, `_${table}_old`).replace("#trigger", trigger)}`,
      () => `CREATE SEQUENCE IF NOT EXISTS numbers NOCACHE; DO NEXTVAL(numbers)`,
      () =>
        this.random.below(10)
          ? `TRUNCATE ${table}`
          : `CREATE TABLE ${this.#name("t")} ${this.#body()} WITH SYSTEM VERSIONING`,
    ];
    return {
      kind: "ddl",
      sql: this.random.below(5) < 3 ? `ALTER TABLE ${table} ${clause()}` : this.random.pick(others)(),
    };
  }
}
