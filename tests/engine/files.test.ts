/** Files that grow, change, or are encrypted, and what they leave behind. */

import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { built, collect, fixturePath, SAMPLE, serverAnswers } from "./fixtures.ts";

const { open } = built;
const folder = mkdtempSync(join(tmpdir(), "files-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("a followed log gives each transaction once, across a half-written one and rotations", async () => {
  const names = ["binlog.000001", "binlog.000002", "binlog.000003"];
  const whole = await open(fixturePath("sets/mysql84-xa"));
  const expected = await collect(whole.transactions());
  const pieces = names.flatMap((name) => {
    const bytes = readFileSync(fixturePath(`sets/mysql84-xa/${name}`));
    const cut = expected.find(({ file }) => file === name).offset + 100;
    return [bytes.subarray(0, cut), bytes.subarray(cut)].map((piece) => [join(folder, name), piece]);
  });
  appendFileSync(...pieces.shift());
  const log = await open(join(folder, names[0]));
  const writing = setInterval(() => pieces.length > 0 && appendFileSync(...pieces.shift()), 20);
  const seen = [];
  for await (const { fromTransaction } of log.follow({ intervalMillis: 1 })) {
    seen.push(...(await collect(log.transactions({ fromTransaction }))));
    if (seen.length >= expected.length) break;
  }
  clearInterval(writing);
  expect(seen).toEqual(expected);
  await Promise.all([log.close(), whole.close()]);
});

test("a followed log tells of a new file that has no transaction yet", async () => {
  const [source, own] = [fixturePath("sets/mysql84-xa"), mkdtempSync(join(folder, "rotated-"))];
  const whole = await open(source);
  const { id, offset } = (await collect(whole.transactions())).find(({ file }) => file === "binlog.000002");
  copyFileSync(join(source, "binlog.000001"), join(own, "binlog.000001"));
  const log = await open(own);
  const gains = log.follow({ intervalMillis: 1 });
  await gains.next();
  writeFileSync(join(own, "binlog.000002"), readFileSync(join(source, "binlog.000002")).subarray(0, offset));
  expect((await gains.next()).value).toEqual({ fromTransaction: id, transactions: 0 });
  expect((await log.summary()).files).toHaveLength(2);
  await Promise.all([log.close(), whole.close()]);
});

test("a file that is replaced after opening is noticed", async () => {
  const [path, other] = [join(folder, "replaced"), join(folder, "other")];
  copyFileSync(fixturePath("mysql84-boundaries.binlog"), path);
  const log = await open(path);
  copyFileSync(SAMPLE, other);
  renameSync(other, path);
  await expect(collect(log.rows())).rejects.toMatchObject({ code: "fileChanged" });
  await log.close();
});

test.runIf(existsSync("/proc/self/fd"))("closing right after a call leaves no file open", async () => {
  const round = async () => {
    const log = await open(SAMPLE, { workers: 1 });
    await log.rowPage({ transaction: 42 });
    await log.export({ format: "rowsJson" }).getReader().read();
    await log.close();
  };
  await round();
  const before = readdirSync("/proc/self/fd").length;
  for (let left = 12; left > 0; left--) await round();
  expect(readdirSync("/proc/self/fd").length).toBeLessThanOrEqual(before);
});

test("an encrypted log opens with its key file and passphrase", async () => {
  const path = (ending) => fixturePath(`encrypted/mariadb-cbc-filekey.${ending}`);
  const keyring = path("keyring");
  await expect(open(path("binlog"), { keyring })).rejects.toMatchObject({ code: "needsPassphrase" });
  const log = await open(path("binlog"), {
    keyring,
    keyringPassphrase: readFileSync(path("passphrase"), "utf8"),
  });
  const gtids = (transactions) => transactions.map(({ gtid }) => gtid);
  expect(gtids(await collect(log.transactions()))).toEqual(
    gtids(serverAnswers("encrypted/mariadb-cbc-filekey").transactions),
  );
  await log.close();
});

test.each(["mysql80-plugin", "mysql96-component-zstd", "mariadb-cbc", "mariadb118-ctr"])(
  "%s: the runtime's AES gives what the server logged, also to workers",
  async (name) => {
    const path = (ending) => fixturePath(`encrypted/${name}.${ending}`);
    const log = await open(path("binlog"), { keyring: path("keyring"), workers: 2 });
    const places = (transactions) => transactions.map(({ gtid, offset, rows }) => [gtid, offset, rows]);
    expect(places(await collect(log.transactions()))).toEqual(
      places(serverAnswers(`encrypted/${name}`).transactions),
    );
    await log.close();
  },
);

test("a dump of another database is told apart, and can be mapped", async () => {
  const dump = readFileSync(fixturePath("mariadb-values-dump.schema.sql"), "utf8");
  const log = await open(fixturePath("mariadb-values-dump.binlog"), { schema: dump });
  const [expected, [database]] = [await collect(log.rows()), await log.databases()];
  writeFileSync(join(folder, "dump"), `USE staging;\n${dump.replaceAll(`\`${database}\``, "`staging`")}`);
  await log.setSchema(readFileSync(join(folder, "dump")));
  expect(await log.schemaFit()).toMatchObject({ dumped: 0, matches: [{ from: "staging", to: database }] });
  expect(await collect(log.rows())).not.toEqual(expected);
  await log.mapDatabase("staging", database);
  expect(await collect(log.rows())).toEqual(expected);
  await log.close();
});
