import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { commandPath, waitUntil, withMySql } from "./harness/index.ts";

function follow(...args) {
  const child = spawn(commandPath(), [...args, "--follow", "--json"]);
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
  const lines = () => printed.stdout.split("\n").slice(0, -1);
  return { child, printed, lines, closed: once(child, "close") };
}

const SETUPS = [
  { name: "mysql84", options: [], signal: "SIGINT" },
  { name: "mysql84", options: ["--binlog-transaction-compression=ON"], signal: "SIGTERM" },
  { name: "mariadb", options: [], signal: "SIGTERM" },
];

test.each(SETUPS)(
  "$name $options is followed through rotations, a restart and a large transaction",
  ({ name, options, signal }) =>
    withMySql(name, options, async (server) => {
      await server.sql(
        "CREATE DATABASE shop; CREATE TABLE shop.t (id INT AUTO_INCREMENT PRIMARY KEY, body TEXT)",
      );
      const first = await server.currentLog();
      const [transactions, rows] = [follow("transactions", first), follow("rows", first)];
      const insertOne = "INSERT INTO shop.t (body) VALUES (REPEAT(MD5(RAND()), 30));";
      const work = async (script) => {
        await server.sql(script);
        const gtid = await server.lastGtid();
        await waitUntil(`${gtid} is printed`, async () => transactions.printed.stdout.includes(`"${gtid}"`));
      };
      try {
        for (let rotation = 0; rotation < 3; rotation++)
          await work(`${insertOne.repeat(20)} FLUSH BINARY LOGS; ${insertOne}`);
        await server.restart();
        await work(insertOne);
        await work(
          `BEGIN; ${"INSERT INTO shop.t (body) SELECT REPEAT(MD5(RAND()), 30) FROM shop.t;".repeat(10)} COMMIT`,
        );
        await work(insertOne);
        const ids = (await server.rows("SELECT id FROM shop.t ORDER BY id")).flat();
        await waitUntil("all rows are printed", async () => rows.lines().length >= ids.length);

        for (const { child, closed, printed } of [transactions, rows]) {
          child.kill(signal);
          expect([await closed, printed.stderr.match(/^error.*/m)]).toEqual([[0, null], null]);
        }
        const last = Number((await server.lastGtid()).match(/\d+$/)[0]);
        const numbers = transactions.lines().map((line) => Number(JSON.parse(line).gtid.match(/\d+$/)[0]));
        expect(numbers).toEqual(Array.from({ length: last }, (_, at) => at + 1));
        expect(rows.lines().map((line) => Object.values(JSON.parse(line).after)[0])).toEqual(ids);
      } finally {
        [transactions, rows].forEach(({ child }) => child.kill("SIGKILL"));
      }
    }),
);
