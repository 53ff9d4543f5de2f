import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import type { MySql } from "./mysql.ts";
import { waitUntil } from "./process.ts";

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** Server options for a source. Replication cannot use a Unix socket, so it listens on loopback. */
export async function sourceOptions(): Promise<string[]> {
  return ["--skip-networking=OFF", "--bind-address=127.0.0.1", `--port=${await freePort()}`];
}

const hasOldSyntax = (server: MySql) => server.isMariaDb || server.name === "mysql57";

/** Points `replica`, which needs a `--server-id` of its own, at the start of the source's logs. */
export async function connectReplica(source: MySql, replica: MySql): Promise<void> {
  await source.sql(`SET sql_log_bin = 0;
    CREATE USER IF NOT EXISTS replica@'127.0.0.1'; GRANT REPLICATION SLAVE ON *.* TO replica@'127.0.0.1'`);
  const port = await source.value("SELECT @@port");
  const [command, side] = hasOldSyntax(replica) ? ["MASTER", "MASTER"] : ["REPLICATION SOURCE", "SOURCE"];
  await replica.sql(
    `CHANGE ${command} TO ${side}_HOST = '127.0.0.1', ${side}_PORT = ${port}, ${side}_USER = 'replica'`,
  );
}

/** Starts the replica, and waits until it has applied all that the source has logged. */
export async function catchUp(source: MySql, replica: MySql): Promise<void> {
  await replica.sql(hasOldSyntax(replica) ? "START SLAVE" : "START REPLICA");
  const [file, size, encrypted] = (await source.rows("SHOW BINARY LOGS")).at(-1) ?? [];
  // MySQL counts the header of an encrypted file in its size alone.
  const position = Number(size) - (encrypted === "Yes" ? 512 : 0);
  const wait = hasOldSyntax(replica) ? "MASTER_POS_WAIT" : "SOURCE_POS_WAIT";
  await waitUntil("the replica has caught up", async () => {
    const events = await replica.value(`SELECT ${wait}('${file}', ${position}, 5)`);
    if (events === "NULL") throw new Error(`The replica stopped: see ${replica.folder}/error.log`);
    return events !== "-1";
  });
}
