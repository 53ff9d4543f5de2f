/** The order of characters under each alphabet, and the servers' lists of collations. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/programs.ts";
import { type MySql, withMySql } from "../servers/harness/index.ts";

const range = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** Latin, Greek and Cyrillic letters with their accents, punctuation, and currency signs. */
const CHARACTERS = [...range(0, 0x4ff), ...range(0x1e00, 0x1eff), ...range(0x2000, 0x20bf), 0x2122].map(
  (code) => String.fromCodePoint(code),
);

const ALPHABETS = {
  general: "utf8mb4_general_ci",
  swedish: "latin1_swedish_ci",
  unicode4: "utf8mb4_unicode_ci",
  unicode9: "utf8mb4_0900_ai_ci",
};

/**
 * `letters` has the characters of each weight, in rising order. Each of `expansions` is a character, and then the
 * characters that it counts as, which may be none.
 */
async function alphabet(server: MySql, collation: string) {
  const charset = collation.split("_")[0] ?? "";
  const query = (character: string) => {
    const text = `CONVERT(_utf8mb4 X'${Buffer.from(character).toString("hex")}' USING ${charset})`;
    return `SELECT HEX(CONVERT(${text} USING utf8mb4)), HEX(WEIGHT_STRING(${text} COLLATE ${collation}));`;
  };
  const weighed = (await server.rows(CHARACTERS.map(query).join("\n")))
    .map(([hex = "", weights = ""]) => ({
      text: Buffer.from(hex, "hex").toString(),
      weights: weights.match(/.{2,4}/g) ?? [],
    }))
    .filter(({ text }, at) => text === CHARACTERS[at]);
  const letters = new Map<string, string>();
  for (const { text, weights } of weighed.filter(({ weights }) => weights.length === 1))
    letters.set(weights.join(), (letters.get(weights.join()) ?? "") + text);
  const expansions = weighed
    .filter(
      ({ weights }) => weights.length !== 1 && weights.length <= 4 && weights.every((it) => letters.has(it)),
    )
    .map(({ text, weights }) => text + weights.map((weight) => letters.get(weight)?.[0]).join(""));
  return { letters: [...letters.keys()].sort().map((weight) => letters.get(weight)), expansions };
}

export async function recordCollations(): Promise<void> {
  const list = (table: string, name: string) =>
    `SELECT id, ${name} FROM information_schema.${table} ORDER BY id`;
  const ofMySql = await withMySql("mysql84", [], async (server) => {
    const alphabets: Record<string, unknown> = {};
    for (const [name, collation] of Object.entries(ALPHABETS))
      alphabets[name] = await alphabet(server, collation);
    writeFileSync(join(ROOT, "crates/rows/src/compare/alphabets.json"), `${JSON.stringify(alphabets)}\n`);
    return server.sql(list("collations", "collation_name"));
  });
  const ofMariaDb = await withMySql("mariadb", [], (server) =>
    server.sql(list("collation_character_set_applicability", "full_collation_name")),
  );
  // Each Unicode character set has the same uca1400 collations.
  const lines = (ofMySql + ofMariaDb)
    .split("\n")
    .filter((line) => /^\d+\t(?!(utf16|utf32|ucs2|utf8mb3)_uca)/.test(line));
  writeFileSync(join(ROOT, "tests/fixtures/collations.tsv"), `${[...new Set(lines)].join("\n")}\n`);
}
