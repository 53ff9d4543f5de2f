import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { type MySql, waitUntil } from "../servers/harness/index.ts";
import { goProgram } from "./build.ts";

let program: string | undefined;

export interface Playing {
  /** The GTID set after which it starts. */
  from: string;
  isBatched: boolean;
  commitMillis?: number;
}

export const executedOn = (server: MySql) => server.value("SELECT @@GLOBAL.gtid_executed");

/** Runs `work` while a VPlayer applies the source's database `shop` to the target. Gives the start of each round trip. */
export async function withPlayer(
  [source, target]: [MySql, MySql],
  { from, isBatched, commitMillis = 0 }: Playing,
  work: (catchUp: () => Promise<string | null>) => Promise<void>,
): Promise<string[]> {
  await target.sql("DROP TABLE IF EXISTS _vt.vreplication");
  const args = [
    "play",
    source.socket,
    target.socket,
    from,
    isBatched ? "batched" : "plain",
    String(commitMillis),
  ];
  const child = spawn((program ??= goProgram()), args);
  const [trips, closed] = [[] as string[], once(child, "close")];
  let log = "";
  createInterface(child.stdout).on("line", (line) => trips.push(line.slice(1, -1)));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (log += text));

  /** Gives the error that the stream has met, if it has. */
  const catchUp = async () => {
    const goal = `MySQL56/${await executedOn(source)}`;
    let error: string | null = null;
    await waitUntil(
      "the VPlayer has caught up",
      async () => {
        if (child.exitCode !== null) throw new Error(log);
        const [[position, message = ""] = []] = await target
          .rows("SELECT pos, message FROM _vt.vreplication")
          .catch(() => []);
        error = /error/i.test(message) ? message : null;
        return position === goal || error !== null;
      },
      120,
    );
    return error;
  };
  try {
    await work(catchUp);
  } finally {
    child.kill("SIGKILL");
    await closed;
  }
  return trips;
}
