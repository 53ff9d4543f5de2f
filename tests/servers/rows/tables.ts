/** Seeded random tables and changes, with awkward names and values. */

import type { Random } from "../random.ts";

export const quoteName = (name: string) => `\`${name.replaceAll("`", "``")}\``;
export const text = (value: string) => `_utf8mb4 X'${Buffer.from(value).toString("hex")}'`;

export const DATABASE = quoteName("shop `; -- é");
const NAMES = [
  "plain",
  "sel`ect",
  "a b",
  "it's",
  'q"',
  "back\\slash",
  "end\\",
  "ü中",
  "/* c",
  "x;y",
  "order",
  "#",
];

/** Values that differ only in case or padding are one to a collation, and must not be mixed up. */
const ASCII = [
  "",
  "a",
  "A",
  "a ",
  "it's",
  "\\",
  "\\'; --",
  "\0",
  "\r\n",
  "\x1b[2J",
  "\x1a",
  "=1+1",
  "%_",
  "NULL",
];
const strings = (...more: string[]) => [...ASCII, ...more].map(text);
const quoted = (...values: string[]) => values.map((value) => `'${value}'`);
const BYTES = ["X''", "X'00'", "X'FF00'", "X'275C'", "X'C328'", "'ab'"];
const DATES = ["0000-00-00", "2020-00-00", "2024-02-29", "9999-12-31"];

type Types = Record<string, string[]>;

const COMMON_TYPES: Types = {
  TINYINT: ["-128", "127", "0"],
  "MEDIUMINT UNSIGNED": ["16777215", "8388608", "1"],
  "BIGINT UNSIGNED": ["18446744073709551615", "18446744073709551614", "0"],
  BIGINT: ["-9223372036854775808", "9007199254740993", "9007199254740992"],
  "INT(6) ZEROFILL": ["7", "4294967295"],
  "DECIMAL(40,20)": ["-0.00000000000000000001", "99999999999999999999.99999999999999999999", "0"],
  FLOAT: ["0.1", "3.4e38", "1.17e-38", "16777217"],
  "FLOAT(7,3)": ["0.1", "-1234.567"],
  DOUBLE: ["0.1e0", "0.30000000000000004e0", "-1e308", "5e-324", "1e15"],
  "BIT(64)": ["0", "18446744073709551615", "18446744073709551614"],
  "BIT(3)": ["0", "5"],
  YEAR: ["0", "1901", "2155"],
  DATE: quoted(...DATES),
  "TIME(3)": quoted("-838:59:59", "-00:00:00.001", "12:00:00.5"),
  "DATETIME(6)": quoted(...DATES, "2024-03-31 02:30:00.000001"),
  "TIMESTAMP(2) NULL": quoted("0000-00-00", "1970-01-02 00:00:01.01", "2038-01-18 03:14:07"),
  "CHAR(12)": strings("😀"),
  "VARCHAR(300)": strings("😀", "\u009b", "é", "e"),
  "VARCHAR(20) CHARACTER SET latin1": strings("é€", "\u0081"),
  "VARCHAR(20) CHARACTER SET sjis": strings("表"),
  "CHAR(12) CHARACTER SET utf16": strings("中", "😀"),
  "TEXT CHARACTER SET gbk": strings("中"),
  "TINYTEXT CHARACTER SET cp850": strings("é"),
  "BINARY(4)": BYTES,
  "VARBINARY(9)": BYTES,
  MEDIUMBLOB: [...BYTES, "REPEAT(X'00FF', 40000)"],
  "ENUM('2', '1', 'it''s', 'a\\\\b', 'é', '')": ["1", "2", "3", "4", "5", "6", "'invalid'"],
  "SET('a', 'b''', '4')": ["0", "3", "4", "7"],
  GEOMETRY: ["POINT(1, 2)", "LINESTRING(POINT(0, 0), POINT(1, 0.1))"],
};
const DOCUMENTS = ["'null'", '\'[1, 1.5, "\\\\u001b\\\\""]\'', "JSON_OBJECT('k''', '😀', 'n', JSON_ARRAY())"];
const MYSQL_TYPES: Types = {
  JSON: [
    ...DOCUMENTS,
    "JSON_ARRAY(1.50, DATE'2024-02-29', TIME'-1:02:03', TIMESTAMP'2024-02-29 01:02:03', X'00FF', b'1')",
    "JSON_ARRAY(0.9999999999999999e0, 1.2345678901234567e-200, 18446744073709551615)",
  ],
};
const MARIADB_TYPES: Types = {
  JSON: DOCUMENTS,
  "TEXT COMPRESSED": [...strings(), "REPEAT('é', 500)"],
  "VARCHAR(300) COMPRESSED": [...strings(), "REPEAT('ab', 150)"],
  INET6: quoted("::", "2001:db8::", "::ffff:1.2.3.4"),
  UUID: quoted("123e4567-e89b-12d3-a456-426655440000", "f47ac10b-58cc-4372-a567-0e02b2c3d479"),
};

/** Each type that a server has, with its awkward values. */
export const typesOf = (isMariaDb: boolean): Types => ({
  ...COMMON_TYPES,
  ...(isMariaDb ? MARIADB_TYPES : MYSQL_TYPES),
});

interface Column {
  name: string;
  type: string;
  values: string[];
}

/** With a primary key of one or two columns, or with none, in which case it has equal rows. */
export class Table {
  #lastId = 0;

  constructor(
    readonly name: string,
    readonly columns: Column[],
    readonly key: string | null,
  ) {}

  get definition(): string {
    const parts = [
      "id INT NOT NULL, part VARCHAR(4) NOT NULL DEFAULT 'p', twice BIGINT AS (id * 2) VIRTUAL",
      ...this.columns.map(({ name, type }) => `${name} ${type}`),
      "thrice BIGINT AS (id * 3) STORED, unseen INT DEFAULT 7 INVISIBLE",
      "touched TIMESTAMP(6) NULL ON UPDATE CURRENT_TIMESTAMP(6)",
      ...(this.key ? [`PRIMARY KEY (${this.key})`] : []),
    ];
    return `CREATE TABLE ${this.name} (${parts.join(", ")}) DEFAULT CHARSET = utf8mb4;`;
  }

  /** Every stored bit of every row, in a fixed order. */
  get query(): string {
    const exact = ({ name, type }: Column) => {
      if (/FLOAT|DOUBLE/.test(type)) return `CAST(${name} AS DOUBLE)`;
      return /ENUM|SET\(/.test(type) ? `${name} + 0` : `MD5(CAST(${name} AS BINARY))`;
    };
    const cells = ["id", "part", "twice", "thrice", "unseen", "touched", ...this.columns.map(exact)];
    return `SELECT ${cells.join(", ")} FROM ${this.name} ORDER BY ${cells.map((_, at) => at + 1).join(", ")};`;
  }

  insert(random: Random): string {
    const row = () => {
      const id = this.key ? ++this.#lastId : random.below(3);
      return `(${[id, random.below(9), ...this.columns.map((column) => value(column, random))].join(", ")})`;
    };
    const rows = Array.from({ length: 1 + random.below(5) }, row);
    const names = this.columns.map(({ name }) => name).join(", ");
    const values = this.key ? rows : [...rows, rows[0]];
    return `INSERT INTO ${this.name} (id, unseen, ${names}) VALUES ${values.join(", ")};`;
  }

  change(random: Random): string {
    const some = `WHERE id % 3 = ${random.below(3)} ORDER BY RAND(${random.below(99)}) LIMIT ${1 + random.below(3)}`;
    const column = random.pick(this.columns);
    return random.pick([
      () => this.insert(random),
      () => `DELETE FROM ${this.name} ${some};`,
      () => `UPDATE ${this.name} SET ${column.name} = ${value(column, random)} ${some};`,
      () => `UPDATE ${this.name} SET unseen = unseen + 1, touched = touched ${some};`,
      () => `UPDATE ${this.name} SET id = -id ${some};`,
    ])();
  }
}

function value(column: Column, random: Random): string {
  return random.below(8) === 0 ? "NULL" : random.pick(column.values);
}

/** Each type is in one table with a key and in one without, where it alone tells rows apart. */
export function randomTables(random: Random, mariadb: boolean): Table[] {
  const types = Object.entries(typesOf(mariadb));
  const tables: Table[] = [];
  for (const keys of [["id", "part, id"], [null]]) {
    const left = [...types];
    while (left.length > 0) {
      const count = Math.min(left.length, 1 + random.below(keys[0] ? 8 : 2));
      const columns = Array.from({ length: count }, (_, at) => {
        const [[type, values]] = left.splice(random.below(left.length), 1) as [[string, string[]]];
        return { name: quoteName(`${at}${random.pick(NAMES)}`), type, values };
      });
      const name = `${DATABASE}.${quoteName(`${tables.length}${random.pick(NAMES)}`)}`;
      tables.push(new Table(name, columns, random.pick(keys)));
    }
  }
  return tables;
}

/** Transactions of a few changes each. Some are XA, and some are rolled back in whole or in part. */
export function randomTransactions(random: Random, tables: Table[], count: number): string {
  const changes = () =>
    Array.from({ length: 1 + random.below(4) }, () => random.pick(tables).change(random)).join("\n");
  const xa = (outcome: string) => {
    const id = `'x${random.below(3)}'`;
    return `XA START ${id}; ${changes()} XA END ${id}; XA PREPARE ${id}; XA ${outcome} ${id};`;
  };
  // The server logs what a savepoint undoes only if a table that cannot roll back was changed too.
  const undone = () =>
    `BEGIN; ${changes()} SAVEPOINT s; ${changes()} INSERT INTO ${DATABASE}.journal VALUES (1); ROLLBACK TO s; ${changes()} COMMIT;`;
  const kinds = [
    changes,
    changes,
    () => `BEGIN; ${changes()} COMMIT;`,
    () => xa("COMMIT"),
    () => xa("ROLLBACK"),
    undone,
  ];
  return Array.from({ length: count }, () => random.pick(kinds)()).join("\n");
}
