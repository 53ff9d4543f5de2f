import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { connect, createServer, type AddressInfo, type Server } from "node:net";
import { join } from "node:path";
import { catchUp, connectReplica, sourceOptions, withMySql, type MySql } from "../servers/harness/index.ts";
import { freePort } from "../servers/harness/replication.ts";
import { answersFor, recordFixture, saveAnswers } from "./answers.ts";
import { ROW_CHANGES, SHOP } from "./formats.ts";
import { answersForSet, copySet } from "./sets.ts";

const LONG_TRANSACTION = `BEGIN; ${"INSERT INTO item (name) VALUES (REPEAT('spanning ', 20));".repeat(40)} COMMIT;`;
const WORKLOAD = `${SHOP} ${ROW_CHANGES} ${LONG_TRANSACTION} FLUSH BINARY LOGS; ${ROW_CHANGES} DO SLEEP(2)`;
const REPLICA = [
  "--server-id=2",
  "--max-relay-log-size=4096",
  "--relay-log-purge=OFF",
  "--log-slave-updates",
];

/** About the middle of the long transaction, in what the source sends. */
const BREAK_AFTER_BYTES = 8000;

/** A link to the source on loopback, whose first connection breaks inside the long transaction. */
async function breakingLink(source: MySql): Promise<Server> {
  const port = Number(await source.value("SELECT @@port"));
  let connections = 0;
  const link = createServer((replica) => {
    let allowed = connections++ === 0 ? BREAK_AFTER_BYTES : Infinity;
    const upstream = connect(port, "127.0.0.1");
    replica.pipe(upstream);
    upstream.on("data", (bytes) => {
      if (allowed > 0) replica.write(bytes.subarray(0, allowed));
      allowed -= bytes.length;
      if (allowed <= 0) replica.end();
    });
    upstream.on("error", () => replica.destroy());
    replica.on("error", () => upstream.destroy());
  });
  await once(link.listen(0, "127.0.0.1"), "listening");
  return link;
}

/** The tool cannot follow a transaction across relay logs, so what each holds comes from the source's logs. */
async function saveRelayLogs(name: string, source: MySql, replica: MySql): Promise<void> {
  const files = (await readdir(replica.dataDir)).filter((file) => /^relay\.\d+$/.test(file)).sort();
  const paths = files.map((file) => join(replica.dataDir, file));
  await copySet(name, paths);

  const relayed = await Promise.all(paths.map((path) => answersFor(replica, path, { rows: false })));
  const starts = relayed.flatMap(({ transactions }, index) =>
    transactions.map(({ gtid, offset }) => ({ file: files[index], offset, gtid })),
  );
  const { tables, transactions } = await answersForSet(source, await source.logs());
  await saveAnswers(name, {
    tables,
    transactions: transactions.map(({ gtid, rows }) => ({
      ...starts.findLast((start) => start.gtid === gtid),
      rows,
    })),
  });
}

async function withPair(name: "mysql84" | "mariadb", work: (source: MySql, replica: MySql) => Promise<void>) {
  await withMySql(name, await sourceOptions(), (source) =>
    withMySql(name, REPLICA, async (replica) => {
      await connectReplica(source, replica);
      await source.sql(WORKLOAD);
      await work(source, replica);
    }),
  );
}

/**
 * MySQL splits a transaction between relay logs only when it reconnects. By position it goes on where it
 * was; by GTID it asks for the transaction again, and the first part stays behind unfinished.
 */
async function recordReconnect(name: string, byGtid: boolean): Promise<void> {
  await withPair("mysql84", async (source, replica) => {
    const link = await breakingLink(source);
    await replica.sql(`CHANGE REPLICATION SOURCE TO SOURCE_PORT = ${(link.address() as AddressInfo).port},
      SOURCE_CONNECT_RETRY = 1, SOURCE_AUTO_POSITION = ${Number(byGtid)}`);
    await catchUp(source, replica);
    await saveRelayLogs(name, source, replica);
    link.close();
  });
}

export async function recordReplicas(): Promise<void> {
  await withPair("mysql84", async (source, replica) => {
    await recordFixture(replica, "mysql84-replica", () => catchUp(source, replica));
  });
  await recordReconnect("sets/mysql84-relay", false);
  await recordReconnect("sets/mysql84-relay-resent", true);
  // MariaDB starts a new relay log wherever one is full.
  await withPair("mariadb", async (source, replica) => {
    await recordFixture(replica, "mariadb-replica", () => catchUp(source, replica));
    await saveRelayLogs("sets/mariadb-relay", source, replica);
  });
}

/** A group of one member, which logs its View_change events. */
export async function recordGroupReplication(): Promise<void> {
  const address = `127.0.0.1:${await freePort()}`;
  const options = [
    ...(await sourceOptions()),
    "--report-host=127.0.0.1",
    "--plugin-load-add=group_replication.so",
    "--group-replication-group-name=aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee",
    "--group-replication-start-on-boot=OFF",
    "--group-replication-bootstrap-group=ON",
    "--group-replication-ip-allowlist=127.0.0.1",
    `--group-replication-local-address=${address}`,
  ];
  await withMySql("mysql80", options, (server) =>
    recordFixture(
      server,
      "mysql80-group-replication",
      `START GROUP_REPLICATION; DO SLEEP(3); ${SHOP} ${ROW_CHANGES}`,
    ),
  );
}
