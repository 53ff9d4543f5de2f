import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { binlogscope, withMySql } from "./harness/index.ts";

// MyISAM keeps whatever a statement did. Each key is also the start of another.
const FILL = `USE shop; TRUNCATE keyed; TRUNCATE plain;
  INSERT INTO keyed VALUES (1, 1), (12, 12), (123, 123), (2, 2), (23, 23); INSERT INTO plain SELECT * FROM keyed;`;
const CHANGES = `USE shop; UPDATE keyed SET n = 456 WHERE id = 123; INSERT INTO keyed VALUES (234, 5), (235, 5);
  INSERT INTO plain VALUES (12, 125); SET binlog_format = STATEMENT; DELETE FROM plain WHERE id = 23;`;
const CONTENTS = "SELECT 'keyed', id, n FROM shop.keyed; SELECT 'plain', id, n FROM shop.plain;";

test.each(["mysql84", "mariadb"] as const)(
  "on %s, a script cut at any byte does a part of what the whole does",
  (name) =>
    withMySql(name, [], async (server) => {
      await server.sql(`CREATE DATABASE shop; USE shop; CREATE TABLE keyed (id INT PRIMARY KEY, n INT) ENGINE = MyISAM;
      CREATE TABLE plain (id INT, n INT) ENGINE = MyISAM; ${FILL}`);
      const [log, dump] = [join(server.folder, "cut.000001"), join(server.folder, "schema.sql")];
      await writeFile(dump, await server.mysqldump("--no-data", "-B", "shop"));
      await server.record(log, CHANGES);
      const session = await server.session();
      const contents = async () =>
        (await session.query(CONTENTS))[0].flat().map((row) => JSON.stringify(row));

      for (const flags of [[], ["--undo", "--batch", "--operation", "insert,update"]]) {
        const script = await binlogscope("sql", log, "--schema", dump, ...flags);
        const after = async (bytes) => {
          await session.query(`SET binlog_format = ROW; ${FILL} ${flags.length > 0 ? CHANGES : ""}`);
          await server.sql(script.subarray(0, bytes)).catch(() => undefined);
          return contents();
        };
        const [none, whole] = [await after(0), await after(script.length)];
        expect(whole).not.toEqual(none);
        for (let bytes = 1; bytes < script.length; bytes++) {
          const rows = await after(bytes);
          const lost = none.filter((row) => whole.includes(row) && !rows.includes(row));
          const strange = rows.filter((row) => !none.includes(row) && !whole.includes(row));
          expect({ lost, strange }, script.toString("utf8", 0, bytes)).toEqual({ lost: [], strange: [] });
        }
      }
    }),
);
