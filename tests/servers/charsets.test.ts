/** Every character of every character set but those of Unicode, as the command and the package show it, against the server's own conversion. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { built, collect } from "../engine/fixtures.ts";
import { binlogscopeLines, withMySql } from "./harness/index.ts";

const ONE_BYTE = "SELECT UNHEX(a.h) AS code FROM byte a";
const TWO_BYTES = "SELECT UNHEX(CONCAT(a.h, b.h)) FROM byte a, byte b";
const THREE_BYTES = "SELECT UNHEX(CONCAT('8F', a.h, b.h)) FROM byte a, byte b";
/** Those of gb18030 for the Basic Multilingual Plane, and a few beyond it. */
const FOUR_BYTES = `SELECT UNHEX(CONCAT(a.h, b.h, c.h, d.h)) FROM byte a, byte b, byte c, byte d
  WHERE a.h IN ('81', '82', '83', '84', '90') AND b.h LIKE '3_' AND c.h > '80' AND d.h LIKE '3_'`;

function codesOf(charset, width) {
  const longest = { ujis: [THREE_BYTES], eucjpms: [THREE_BYTES], gb18030: [FOUR_BYTES] }[charset] ?? [];
  return [ONE_BYTE, ...(width > 1 ? [TWO_BYTES] : []), ...longest].join(" UNION ALL ");
}

/** The most codes of a set that may be shown as hex although the server converts them, as `docs/rows.md` lists them. */
const MOST_IN_HEX = {
  ...{ big5: 249, eucjpms: 1986, ujis: 1881, gb18030: 19, latin5: 32, tis620: 32 },
  ...{ armscii8: 128, cp850: 128, cp852: 128, dec8: 128, geostd8: 128, hp8: 128, keybcs2: 128 },
  ...{ macce: 128, swe7: 128 },
};

/** Logs a row for each code that the server takes as one character, and gives the characters that it has for them. */
async function record(server, path, charset, width) {
  const text = `CONVERT(code USING ${charset})`;
  await server.sql(
    `CREATE TABLE d.${charset} (code VARCHAR(8) PRIMARY KEY, v VARCHAR(1) CHARSET ${charset})`,
  );
  await server.record(
    path,
    `USE d; SET sql_mode = ''; INSERT INTO ${charset} SELECT HEX(code), ${text} FROM (${codesOf(charset, width)}) codes
      WHERE HEX(${text}) = HEX(code) AND CHAR_LENGTH(${text}) = 1`,
  );
  const converted = await server.rows(`SELECT code, HEX(CONVERT(v USING utf8mb4)) AS hex FROM d.${charset}
    HAVING hex NOT IN (HEX('?'), 'EFBFBD') OR code = HEX('?')`);
  return new Map(converted.map(([code, hex]) => [code, Buffer.from(hex, "hex").toString()]));
}

test.each(["mysql84", "mariadb"])("%s", async (name) => {
  const folder = mkdtempSync(join(tmpdir(), "binlogscope-charsets-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await withMySql(name, ["--binlog-row-metadata=FULL"], async (server) => {
    const bytes = Array.from({ length: 256 }, (_, byte) => `(LPAD(HEX(${byte}), 2, '0'))`);
    await server.sql(
      `CREATE DATABASE d; CREATE TABLE d.byte (h CHAR(2)); INSERT INTO d.byte VALUES ${bytes}`,
    );
    const charsets =
      await server.rows(`SELECT character_set_name, maxlen FROM information_schema.character_sets
      WHERE character_set_name NOT LIKE 'utf%' AND character_set_name NOT IN ('binary', 'ucs2')`);
    expect(charsets.length).toBeGreaterThan(30);

    for (const [charset, width] of charsets) {
      const path = join(folder, charset);
      const characters = await record(server, path, charset, width);
      const [rows, log] = [await binlogscopeLines("rows", path), await built.open(path)];
      const inWasm = await collect(log.rows());
      await log.close();
      const disagreeing = rows.filter(({ after }, at) => after.v !== inWasm[at].after.v);
      const known = rows.filter(({ after }) => characters.has(after.code));
      const unlike = known.filter(({ after }) => after.v !== characters.get(after.code));
      const wrong = unlike.filter(({ after, ambiguous }) => after.v !== `0x${after.code}` || !ambiguous);

      expect.soft([known.length, disagreeing, wrong], charset).toEqual([characters.size, [], []]);
      expect.soft(unlike.length, charset).toBeLessThanOrEqual(MOST_IN_HEX[charset] ?? 0);
    }
  });
});
