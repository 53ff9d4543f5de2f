/** Seeded random conditions over a table that has a column of every type. */

import type { Random } from "../random.ts";
import { typesOf } from "./tables.ts";

export interface TypedColumn {
  name: string;
  type: string;
  /** What is stored in it, and what it is compared with. */
  values: string[];
  literals: string[];
  family: "number" | "text" | "bytes" | "date" | "time" | "json" | "other";
}

const quoted = (...values: string[]) => values.map((value) => `'${value.replace(/['\\]/g, "\\$&")}'`);
const WORDS = quoted(
  "",
  "a",
  "A",
  "a ",
  "ab",
  "b",
  "Émile",
  "emile",
  "EMILE",
  "ñ",
  "n",
  "ß",
  "ss",
  "z",
  "10",
  "9",
  "a_b",
  "a%",
  "it's",
);
const NUMBERS = ["0", "1", "-1", "5", "7", "0.1", "2.50", "127", "1e2", "'7'", "4294967295", "0.1e0"];
const PATTERNS = quoted("%", "a%", "%e", "_", "%m_l%", "a\\_b", "a\\%", "%1%", "A", "%s%", "");
const DOCUMENTS = quoted(
  '{"n": 1, "s": "a", "l": [1, 2.5]}',
  '{"n": 10, "s": "A", "o": {"k": null}}',
  '{"n": 9.5, "s": "10", "l": []}',
);

const COLLATED: Record<"mysql" | "mariadb", string[]> = {
  mysql: [
    "utf8mb4_bin",
    "utf8mb4_general_ci",
    "utf8mb4_unicode_ci",
    "utf8mb4_0900_as_ci",
    "utf8mb4_0900_as_cs",
    "latin1_swedish_ci",
  ],
  mariadb: [
    "utf8mb4_bin",
    "utf8mb4_general_ci",
    "utf8mb4_unicode_ci",
    "utf8mb4_nopad_bin",
    "utf8mb4_general_nopad_ci",
    "latin1_swedish_ci",
  ],
};

function familyOf(type: string): TypedColumn["family"] {
  if (/^(\w*INT|DECIMAL|FLOAT|DOUBLE|YEAR|BIT)\b/.test(type)) return "number";
  if (/BINARY|BLOB/.test(type)) return "bytes";
  if (/CHAR|TEXT|^ENUM|^SET/.test(type)) return "text";
  if (/^(DATE|TIMESTAMP)/.test(type)) return "date";
  return type.startsWith("TIME") ? "time" : type === "JSON" ? "json" : "other";
}

export function typedColumns(isMariaDb: boolean): TypedColumn[] {
  const collated = COLLATED[isMariaDb ? "mariadb" : "mysql"].map(
    (name) => [`VARCHAR(20) COLLATE ${name}`, WORDS] as const,
  );
  const more = {
    INT: NUMBERS,
    "DECIMAL(9,2)": NUMBERS,
    "VARCHAR(20)": WORDS,
    "CHAR(8)": WORDS,
    "ENUM('b', 'a', 'Émile')": ["1", "2", "3"],
  };
  // We cannot read cp850.
  const types = [...Object.entries({ ...typesOf(isMariaDb), ...more }), ...collated].filter(
    ([type]) => !type.includes("cp850"),
  );
  return types.map(([type, stored], at) => {
    const family = familyOf(type);
    const own = stored.filter((value) => !value.includes("("));
    const literals = {
      // The servers sometimes round a fraction that is compared with these types.
      number: [...own, ...NUMBERS.filter((it) => !/^(YEAR|BIGINT|BIT\(64)/.test(type) || /^-?\d+$/.test(it))],
      // A literal that the column's character set lacks is an error.
      text: WORDS.filter((word) => !/sjis|gbk/.test(type) || /^[ -~]*$/.test(word)),
      bytes: [...own, "'a'"],
      date: quoted(
        "2024-02-29",
        "2024-03-31 02:30:00.000001",
        "1970-01-02 00:00:01.01",
        "2038-01-18 03:14:07",
      ),
      time: [...own, "'12:00:00'"],
      json: [],
      other: own,
    }[family];
    const values = family === "json" ? DOCUMENTS : stored;
    return { name: `c${String(at)}`, type, values, literals, family };
  });
}

const COMPARISONS = ["=", "<>", "<", "<=", ">", ">=", "<=>"];

function jsonTest(name: string, random: Random, isMariaDb: boolean): string {
  const [comparison, path] = [random.pick(COMPARISONS), random.pick(["'$.n'", "'$.l[1]'", "'$.none'"])];
  const text = isMariaDb ? `JSON_UNQUOTE(JSON_EXTRACT(${name}, '$.s'))` : `${name}->>'$.s'`;
  return random.pick([
    `${text} ${comparison} ${random.pick(quoted("a", "A", "9"))}`,
    `JSON_EXTRACT(${name}, ${path}) ${comparison} ${random.pick(["1", "2.5", "9.5", "10"])}`,
    `JSON_EXTRACT(${name}, '$.o.k') IS NULL`,
  ]);
}

function test(columns: TypedColumn[], random: Random, isMariaDb: boolean): string {
  const { name, type, literals, family } = random.pick(columns);
  const [literal, not] = [() => random.pick(literals), random.pick(["", "NOT "])];
  if (family === "json") return jsonTest(name, random, isMariaDb);
  if (literals.length === 0) return `${name} IS ${not}NULL`;
  const comparison = random.pick(type === "UUID" ? ["=", "<>"] : COMPARISONS);
  // MySQL finds no TIME in a list that has NULL.
  const tests = [
    `${name} ${comparison} ${literal()}`,
    `${literal()} ${comparison} ${name}`,
    `${name} ${not}IN (${literal()}, ${literal()}, ${random.pick([literal(), literal(), family === "time" ? literal() : "NULL"])})`,
    `${name} ${not}IN (${literal()})`,
    `${name} IS ${not}NULL`,
  ];
  const [low, high] = [literal(), literal()];
  // Of a FLOAT(M,D) between a value and itself, MySQL 8 and MariaDB give different answers.
  if (type !== "UUID" && (low !== high || !type.startsWith("FLOAT(")))
    tests.push(`${name} ${not}BETWEEN ${low} AND ${high}`);
  if (family === "text" || /^(INT|DATE)$/.test(type))
    tests.push(`${name} ${not}LIKE ${random.pick(PATTERNS)}`);
  // Beside a column or in arithmetic, MariaDB takes BIT(64) for signed, and both servers round FLOAT(M,D).
  const alike = columns.filter((other) => other.family === family && !/^(BIT\(64|FLOAT\()/.test(other.type));
  if (!alike.some((other) => other.name === name)) return random.pick(tests);
  if (family === "number" || family === "date")
    tests.push(`${name} ${comparison} ${random.pick(alike).name}`);
  if (family === "number") {
    const operator = random.pick(["+", "-", "*", "/", "%", "DIV"]);
    // MariaDB's remainder can be a negative zero, which it takes to be below zero.
    const compared = random.pick(literals.filter((it) => operator !== "%" || Number(it) !== 0));
    tests.push(`${name} ${operator} ${random.pick(NUMBERS)} ${comparison} ${compared}`);
    // MariaDB compares a quotient as it is shown, and MySQL with more digits.
    const divisor = random.pick(["3", "7", "0.7", "100000"]);
    tests.push(`${name} / ${divisor} * ${divisor} ${comparison} ${random.pick([name, literal()])}`);
    tests.push(`${name} / 3 ${comparison} ${random.pick(["0", "0.3333", "-0.3333", "1.6667"])}`);
  }
  return random.pick(tests);
}

export function randomCondition(
  columns: TypedColumn[],
  random: Random,
  isMariaDb: boolean,
  depth = 2,
): string {
  if (depth === 0 || random.below(2) === 0) return test(columns, random, isMariaDb);
  const part = () => randomCondition(columns, random, isMariaDb, depth - 1);
  return `${random.pick(["", "", "NOT "])}(${part()} ${random.pick(["AND", "OR", "OR", "XOR"])} ${part()})`;
}
