/** Random good work and random mistakes. Each row has a `tag` that never changes, by which good work finds it. */

import type { Random } from "../random.ts";
import { typesOf } from "../rows/tables.ts";

const ROWS = 12;
const TOUCHED = "touched TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP";

export class Traffic {
  #serial = 100;
  #types: [string, string[]][];
  /** Names that later DDL changes. */
  #customer = "customer";
  #tier = "tier";
  #ddl: (() => string)[];

  constructor(
    private readonly random: Random,
    isMariaDb: boolean,
  ) {
    const types = Object.entries(typesOf(isMariaDb));
    this.#types = Array.from({ length: 8 }, () => random.pick(types));
    this.#ddl = [
      () => `CREATE TABLE _typed_gho LIKE typed; ALTER TABLE _typed_gho ADD region CHAR(2) NOT NULL AFTER id;
        INSERT INTO _typed_gho (${this.#typedColumns}, region) SELECT ${this.#typedColumns}, '' FROM typed;
        RENAME TABLE typed TO _typed_del, _typed_gho TO typed; DROP TABLE _typed_del`,
      () =>
        `ALTER TABLE ${this.#customer} CHANGE tier ${(this.#tier = "level")} VARCHAR(40) CHARSET utf8mb4 FIRST`,
      () => `ALTER TABLE ${this.#customer} MODIFY balance DECIMAL(16,3)`,
      () => `RENAME TABLE customer TO ${(this.#customer = "client")}`,
      () => "ALTER TABLE line ADD note VARCHAR(9) DEFAULT 'none', MODIFY quantity BIGINT",
    ];
  }

  get #typedColumns(): string {
    return ["id", "tag", ...this.#types.map((_, index) => `c${index}`), "touched"].join(", ");
  }

  get additive(): string[] {
    return [`shop.${this.#customer}.balance`, "shop.line.quantity"];
  }

  #value(column: number): string {
    return this.random.pick(["NULL", ...(this.#types[column]?.[1] ?? [])]);
  }

  #typedRow(id: number): string {
    const values = this.#types.map((_, column) => this.#value(column));
    return `INSERT INTO typed (${this.#typedColumns}) VALUES (${id}, ${id}, ${values.join(", ")}, NOW())`;
  }

  setup(): string {
    const rows = Array.from({ length: ROWS }, (_, index) => index + 1).flatMap((n) => [
      `INSERT INTO customer (id, tag, email, tier, balance) VALUES (${n}, ${n}, 'e${n}', 'très ${n}', ${n}.5)`,
      `INSERT INTO node (id, tag, parent, place) VALUES (${n}, ${n}, ${n < 3 ? "NULL" : 1 + this.random.below(n - 1)}, ${n})`,
      `INSERT INTO basket (code, tag, customer) VALUES ('b${n}', ${n}, ${1 + this.random.below(Math.min(n, 6))})`,
      `INSERT INTO line (id, tag, basket, quantity) VALUES (${n}, ${n}, 'b${1 + this.random.below(Math.min(n, 6))}', ${n})`,
      `INSERT INTO plain VALUES (${n}, 'v${n % 3}'), (NULL, 'same')`,
      this.#typedRow(n),
    ]);
    return `CREATE TABLE customer (id INT PRIMARY KEY, tag INT, email VARCHAR(20) UNIQUE, tier VARCHAR(20),
        balance DECIMAL(12,2), shout VARCHAR(20) AS (UPPER(email)) VIRTUAL, double_tag INT AS (tag * 2) STORED, ${TOUCHED});
      CREATE TABLE node (id INT PRIMARY KEY, tag INT, parent INT, place INT NOT NULL UNIQUE,
        FOREIGN KEY (parent) REFERENCES node (id));
      CREATE TABLE basket (code VARCHAR(12) PRIMARY KEY, tag INT, customer INT, label TEXT,
        FOREIGN KEY (customer) REFERENCES customer (id));
      CREATE TABLE line (id INT PRIMARY KEY, tag INT, basket VARCHAR(12), quantity INT,
        FOREIGN KEY (basket) REFERENCES basket (code) ON UPDATE CASCADE);
      CREATE TABLE plain (tag INT, v VARCHAR(12));
      CREATE TABLE typed (id INT PRIMARY KEY, tag INT,
        ${this.#types.map(([type], index) => `c${index} ${type}`).join(", ")}, ${TOUCHED});
      ${rows.join(";")}`;
  }

  #some(): number {
    return this.random.below(8) > 0 ? 1 + this.random.below(ROWS) : this.#serial - this.random.below(20);
  }

  /** Writes a fresh value, or one that it does not compute from others. It may fail, or find no row. */
  good(): string {
    const [n, customer, row] = [++this.#serial, this.#customer, `WHERE tag = ${this.#some()}`];
    const column = this.random.below(this.#types.length);
    return this.random.pick([
      `UPDATE ${customer} SET balance = balance + ${n}.25 ${row}`,
      `UPDATE ${customer} SET ${this.#tier} = 'é ${n}' ${row}`,
      `UPDATE ${customer} SET email = 'e${this.random.pick([n, this.#some()])}' ${row}`,
      `UPDATE ${customer} SET id = ${n} ${row}`,
      `INSERT INTO ${customer} (id, tag, email, balance) VALUES (${n}, ${n}, 'e${n}', 1)`,
      `DELETE FROM ${this.random.pick([customer, "node", "line", "typed", "plain"])} ${row}`,
      `UPDATE node SET place = ${n} ${row}`,
      `UPDATE node SET parent = ${this.#some()} ${row}`,
      `INSERT INTO node VALUES (${n}, ${n}, ${this.#some()}, ${n})`,
      `UPDATE basket SET label = 'l${n}' ${row}`,
      `UPDATE basket SET customer = ${this.#some()} ${row}`,
      `INSERT INTO basket (code, tag, customer) VALUES ('b${n}', ${n}, ${this.#some()})`,
      `UPDATE line SET quantity = quantity + ${n} ${row}`,
      `INSERT INTO line (id, tag, basket, quantity) SELECT ${n}, ${n}, code, 1 FROM basket ${row}`,
      `UPDATE plain SET v = 'v${n}' ${row}`,
      `UPDATE typed SET c${column} = ${this.#value(column)}, touched = '2001-01-01' + INTERVAL ${n} SECOND ${row}`,
      `UPDATE typed SET id = ${n} ${row}`,
      this.#typedRow(n),
    ]);
  }

  /** The statements of one mistake. */
  mistake(): string[] {
    const [n, customer, a, b] = [++this.#serial, this.#customer, this.#some(), this.#some()];
    const many = `WHERE tag % 3 = ${this.random.below(3)}`;
    const column = this.random.below(this.#types.length);
    const trade = (table: string, name: string, [one, other, spare]: string[]) => [
      `UPDATE ${table} SET ${name} = ${spare} WHERE ${name} = ${one}`,
      `UPDATE ${table} SET ${name} = ${one} WHERE ${name} = ${other}`,
      `UPDATE ${table} SET ${name} = ${other} WHERE ${name} = ${spare}`,
    ];
    return this.random.pick([
      [`UPDATE ${customer} SET balance = 0, ${this.#tier} = 'free'`],
      [`UPDATE ${customer} SET balance = balance - 9.99 ${many}`, `UPDATE line SET quantity = 0 ${many}`],
      [`UPDATE IGNORE ${customer} SET id = id + 1000 ${many}`],
      [`UPDATE ${customer} SET email = CONCAT(email, 'x') ${many}`],
      [
        `UPDATE ${customer} SET email = NULL WHERE email = 'e${a}'`,
        `UPDATE ${customer} SET email = 'e${a}' WHERE tag = ${b}`,
      ],
      trade(customer, "email", [`'e${a}'`, `'e${b}'`, "'spare'"]),
      trade("node", "place", [`${a}`, `${b}`, "-1"]),
      trade("typed", "id", [`${a}`, `${b}`, "-1"]),
      ["UPDATE node SET place = place + 1 ORDER BY place DESC"],
      [`UPDATE node SET parent = ${a} ${many}`],
      [`UPDATE node SET parent = NULL WHERE parent = ${a}`, `DELETE FROM node WHERE id = ${a}`],
      [
        `INSERT INTO node VALUES (${n}, ${n + 5000}, NULL, ${n + 5000}), (${n + 5000}, ${n + 6000}, ${n}, ${n + 6000})`,
        `UPDATE node SET parent = ${n + 5000} WHERE id IN (${n}, ${a})`,
      ],
      [
        `DELETE line FROM line JOIN basket ON code = basket WHERE customer = ${a}`,
        `DELETE FROM basket WHERE customer = ${a}`,
        `DELETE FROM ${customer} WHERE id = ${a}`,
      ],
      [
        `INSERT INTO ${customer} (id, tag, email) VALUES (${n}, ${n + 5000}, 'e${n}')`,
        `UPDATE basket SET customer = ${n} ${many}`,
      ],
      [`UPDATE basket SET code = CONCAT('z', ${n}, '-', tag) ${many}`],
      [`DELETE FROM ${this.random.pick(["line", "typed", "plain"])} ${many}`],
      [`REPLACE INTO line (id, tag, basket, quantity) SELECT id, tag, NULL, 0 FROM line ${many}`],
      [
        `UPDATE plain SET v = 'same' ${many}`,
        "DELETE FROM plain WHERE tag IS NULL LIMIT 2",
        "INSERT INTO plain VALUES (NULL, 'same')",
      ],
      [`UPDATE typed SET c${column} = ${this.#value(column)}`],
      [
        `UPDATE typed SET ${this.#types.map((_, index) => `c${index} = ${this.#value(index)}`).join(", ")} ${many}`,
      ],
      ["UPDATE typed SET id = id + 1 ORDER BY id DESC"],
    ]);
  }

  /** Each change of a table happens once at most. */
  ddl(): string | undefined {
    return this.#ddl.splice(this.random.below(this.#ddl.length), 1)[0]?.();
  }
}
