/** Random histories. `HISTORIES=1000-1349 HISTORY_SERVERS=mysql57,mariadb` chooses other seeds and servers. */

import { expect, test } from "vitest";
import { type MySqlName, withMySql } from "./harness/index.ts";
import { Database } from "./histories/database.ts";
import { Judge, shrink, TRIALS } from "./histories/judging.ts";
import { type History, record, recordRandom } from "./histories/recording.ts";

const [FIRST, LAST] = (process.env.HISTORIES ?? "1-20").split("-").map(Number);
const SERVERS = (process.env.HISTORY_SERVERS ?? "mysql84,mariadb").split(",") as MySqlName[];
const MOST_FAULTS = 3;

test.each(SERVERS)("on %s, every answer is the server's or a refusal", { timeout: 0 }, (name) =>
  withMySql(name, ["--innodb-buffer-pool-size=64M", "--loose-performance-schema=OFF"], async (server) => {
    const [database, tally, faults] = [new Database(server), new Map<string, number>(), []];
    for (let seed = FIRST; seed <= LAST && faults.length < MOST_FAULTS; seed++) {
      if (name !== "mysql57")
        await server.sql(`SET GLOBAL binlog_row_metadata = ${seed % 3 === 0 ? "FULL" : "DEFAULT"}`);
      const recording = await recordRandom(database, seed);
      const judge = new Judge(database, recording);
      for (const trial of TRIALS) {
        const verdict = await judge.try(trial);
        if (!verdict) continue;
        if (verdict.outcome === "wrong") {
          faults.push(`Seed ${seed}, ${await shrink(database, recording, trial, verdict)}`);
          break;
        }
        const marks = trial.dump === "none" ? "" : recording.isMarked ? " marked" : " bare";
        const key = [trial.dump + marks, trial.mode, verdict.outcome, verdict.reason ?? ""].join("\t");
        tally.set(key, (tally.get(key) ?? 0) + 1);
      }
    }
    console.log(
      [...tally]
        .sort()
        .map(([key, count]) => `${name}\t${count}\t${key}`)
        .join("\n"),
    );
    expect(faults.length, faults.join("\n\n")).toBe(0);
    expect(tally.get("earlier marked\treplay\tright\t")).toBeGreaterThan((LAST - FIRST) / 3);
  }),
);

test("a history whose log lacks a change is judged wrong, and shrunk to that change", () =>
  withMySql(SERVERS[0], [], async (server) => {
    const unlogged = "SET sql_log_bin = 0; INSERT INTO t VALUES (2); SET sql_log_bin = 1";
    const steps = ["INSERT INTO t VALUES (1)", unlogged, "INSERT INTO t VALUES (3)"];
    const history: History = {
      setup: ["CREATE TABLE t (id INT PRIMARY KEY)"],
      steps: steps.map((sql, at) => ({ kind: at === 0 ? "rows" : "mistake", sql, table: "t" })),
      isMarked: true,
    };
    const database = new Database(server);
    for (const trial of TRIALS.filter(({ dump }) => dump === "earlier")) {
      const verdict = await new Judge(database, await record(database, history)).try(trial);
      expect(verdict.outcome, trial.mode).toBe("wrong");
      const report = await shrink(database, history, trial, verdict);
      expect(report.match(/^\/\* .*/gm)).toEqual([`/* mistake */ ${unlogged}`]);
    }
  }));
