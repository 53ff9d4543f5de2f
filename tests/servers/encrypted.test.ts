import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import {
  binlogscope,
  binlogscopeJson,
  binlogscopeLines,
  catchUp,
  connectReplica,
  encryptionOptions,
  sourceOptions,
  withMySql,
} from "./harness/index.ts";

const folder = mkdtempSync(join(tmpdir(), "keys-"));
afterAll(() => rmSync(folder, { recursive: true }));

const WORK = `CREATE DATABASE shop; USE shop; CREATE TABLE t (id INT PRIMARY KEY, body LONGTEXT);
  INSERT INTO t VALUES (1, 'a'), (2, REPEAT(MD5(2), 100001)), (3, 'é'); UPDATE t SET id = id + 10; DELETE FROM t WHERE id = 12`;
const METADATA = "--binlog-row-metadata=FULL";

test.each(["mysql80", "mariadb"])(
  "%s: encrypted binlogs and relay logs read as the server's plain copy",
  async (name) => {
    const [keys, replicaKeys] = [join(folder, name), join(folder, `${name}-replica`)];
    await withMySql(
      name,
      [...(await sourceOptions()), ...encryptionOptions(name, keys), METADATA],
      async (server) => {
        const [log] = await server.logs();
        await server.sql(`${WORK}; FLUSH BINARY LOGS`);
        const plain = await server.rawCopy(log);
        await expect(binlogscope("rows", log)).rejects.toThrow("--keyring");
        for (const command of [
          ["rows", "--json"],
          ["sql", "--undo", "--operation", "update,delete"],
        ]) {
          const [ours, theirs] = [
            await binlogscope(...command, log, "--keyring", keys),
            await binlogscope(...command, plain),
          ];
          // The first lines say that the export is plain.
          const body = (output) => output.toString().replace(/^--.*\n/gm, "");
          expect([ours.length > 3_200_000, body(ours) === body(theirs)]).toEqual([true, true]);
        }
        const printed = async (...source) => {
          const path = join(server.folder, "slice");
          await binlogscope("slice", ...source, "--operation", "insert", "--output", path);
          const text = (await server.mysqlbinlog("-v", path)).toString();
          rmSync(path);
          return text;
        };
        const slice = await printed(log, "--keyring", keys);
        expect([slice.includes("### INSERT INTO `shop`.`t`"), slice === (await printed(plain))]).toEqual([
          true,
          true,
        ]);

        const options = ["--server-id=2", "--relay-log-purge=0", ...encryptionOptions(name, replicaKeys)];
        await withMySql(name, options, async (replica) => {
          await connectReplica(server, replica);
          await catchUp(server, replica);
          const relays = readdirSync(replica.dataDir).filter((file) => /^relay\.\d+$/.test(file));
          const images = (changes) =>
            JSON.stringify(changes.map(({ gtid, before, after }) => [gtid, before, after]));
          const relayed = await binlogscopeLines(
            "rows",
            ...relays.map((file) => join(replica.dataDir, file)),
            "--keyring",
            replicaKeys,
          );
          expect([relayed.length, images(relayed) === images(await binlogscopeLines("rows", plain))]).toEqual(
            [7, true],
          );
        });

        // A data folder as it is, with a stray file.
        writeFileSync(join(server.dataDir, "notes.txt"), "x");
        const { rows, problems } = await binlogscopeJson("summary", server.dataDir, "--keyring", keys);
        expect([rows, problems]).toEqual([7, []]);
      },
    );
  },
);

test("a MariaDB that calls itself MySQL is read as MariaDB", () =>
  withMySql("mariadb", ["--version=5.7.44-log", METADATA], async (server) => {
    const log = await server.record(
      join(server.folder, "disguised"),
      `${WORK};
      CREATE TABLE u (y YEAR, n INT UNSIGNED, m INT); INSERT INTO u VALUES (2024, 4000000000, -1)`,
    );
    const changes = await binlogscopeLines("rows", log, "--table", "u");
    expect(changes).toMatchObject([
      { gtid: await server.lastGtid(), after: { y: "2024", n: "4000000000", m: "-1" } },
    ]);
  }));
