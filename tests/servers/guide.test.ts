import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/programs.ts";
import { commandPath, execute, mysqlProgram, withMySql } from "./harness/index.ts";

const GUIDE = readFileSync(join(ROOT, "docs/after-a-bad-update.md"), "utf8");

test.each(["mysql84", "mariadb"] as const)("on %s, the guide's commands undo the guide's mistake", (name) =>
  withMySql(name, [], async (server) => {
    const accounts = Array.from({ length: 200 }, (_, id) => `(${id}, 'gold', 10)`);
    await server.sql(`CREATE DATABASE shop; CREATE TABLE shop.account (id INT PRIMARY KEY, tier CHAR(8), balance INT);
      INSERT INTO shop.account VALUES ${accounts.join()}; ${/`(UPDATE .*?)`/.exec(GUIDE)[1]}`);
    const gtid = await server.lastGtid();
    await server.sql(`UPDATE shop.account SET balance = balance + 5 WHERE id = 1;
      UPDATE shop.account SET tier = 'silver' WHERE id = 2`);

    const [bin, cwd] = [join(server.folder, "bin"), join(server.folder, "work")];
    for (const folder of [bin, cwd]) mkdirSync(folder);
    symlinkSync(commandPath(), join(bin, "binlogscope"));
    for (const client of ["mysql", "mysqldump"] as const) {
      const line = `exec '${mysqlProgram(name, client)}' --no-defaults --user=root --socket='${server.socket}' "$@"`;
      writeFileSync(join(bin, client), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
    }
    const env = { PATH: bin + delimiter + process.env.PATH, DATA: server.dataDir, GTID: gtid };
    const printed = [];
    for (const [, commands] of GUIDE.matchAll(/```sh\n(.*?)```/gs)) {
      const { status, stdout, stderr } = await execute("bash", ["-euo", "pipefail", "-c", commands], {
        cwd,
        env,
      });
      expect(status, commands + stderr).toBe(0);
      printed.push(stdout.toString());
    }
    const [, found, rows, , comments, moved, ran, result] = printed;
    expect(found.split("\n")[1]).toContain(gtid);
    expect(rows).toContain('tier="gold" -> "free"');
    expect(comments).toContain("shop.account:2; tier kept (was gold, is silver)");
    expect([moved, ran]).toEqual(["", "result\nThe repair has run to its end.\n"]);
    expect(result.split("\n").slice(1, -1).sort()).toEqual(["gold\t199\t1995", "silver\t1\t10"]);
  }),
);
