import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type MySql, waitUntil } from "../servers/harness/index.ts";
import { javaCommand } from "./build.ts";

export interface Message {
  topic: string;
  /** As JSON, or "null". */
  key: string;
  value: string;
}

let command: [string, ...string[]] | undefined;

/** Debezium's embedded engine with the MySQL connector, on the database `shop` of a server that listens on loopback. */
export class Debezium {
  /** What it has logged. */
  log = "";
  #messages: Message[] = [];
  #marks = 0;
  #hasStopped = false;
  readonly #child;

  private constructor(
    private readonly server: MySql,
    private readonly folder: string,
    settings: Record<string, string>,
    heap: string,
  ) {
    const [java, ...flags] = (command ??= javaCommand());
    const args = Object.entries(settings).map((setting) => setting.join("="));
    this.#child = spawn(java, ["-XX:TieredStopAtLevel=1", `-Xmx${heap}`, ...flags, "Capture", ...args]);
    this.#child.stderr.setEncoding("utf8").on("data", (text: string) => (this.log += text));
    this.#child.on("close", () => (this.#hasStopped = true));
    createInterface(this.#child.stdout).on("line", (line) => {
      const [topic = "", key = "", value = ""] = line.split("\t");
      this.#messages.push({ topic, key, value });
    });
  }

  /** All that is not about the connection or the storage is at its default, unless `settings` has it. */
  static async start(server: MySql, settings: Record<string, string> = {}, heap = "1g"): Promise<Debezium> {
    await server.sql(`CREATE USER IF NOT EXISTS reader@'127.0.0.1'; GRANT ALL ON *.* TO reader@'127.0.0.1';
      CREATE DATABASE IF NOT EXISTS shop; CREATE TABLE IF NOT EXISTS shop.marks (id INT)`);
    const folder = mkdtempSync(join(server.folder, "debezium-"));
    const debezium = new Debezium(
      server,
      folder,
      {
        name: "test",
        "connector.class": "io.debezium.connector.mysql.MySqlConnector",
        "database.hostname": "127.0.0.1",
        "database.port": await server.value("SELECT @@port"),
        "database.user": "reader",
        "database.server.id": "77",
        "database.include.list": "shop",
        "topic.prefix": "cdc",
        "snapshot.mode": "no_data",
        "poll.interval.ms": "20",
        "offset.flush.interval.ms": "0",
        "offset.storage.file.filename": join(folder, "offsets"),
        "schema.history.internal": "io.debezium.storage.file.history.FileSchemaHistory",
        "schema.history.internal.file.filename": join(folder, "history"),
        ...settings,
      },
      heap,
    );
    await waitUntil("Debezium streams", () =>
      Promise.resolve(debezium.#hasStopped || debezium.log.includes("Connected to binlog")),
    );
    if (!(await debezium.drain()).isRunning) throw new Error(debezium.log);
    return debezium;
  }

  /** The messages about rows since the last call. It writes a row of its own, and waits for that or for the engine's end. */
  async drain(): Promise<{ messages: Message[]; isRunning: boolean }> {
    const mark = ++this.#marks;
    await this.server.sql(`INSERT INTO shop.marks VALUES (${mark})`);
    const isMark = ({ topic, value }: Message) =>
      topic === "cdc.shop.marks" && value.includes(`{"id":${mark}}`);
    const hasFailed = () => this.#hasStopped || this.log.includes("OutOfMemoryError");
    await waitUntil(
      "Debezium has caught up",
      () => Promise.resolve(hasFailed() || this.#messages.some(isMark)),
      120,
    );
    const messages = this.#messages
      .splice(0)
      .filter(({ topic }) => topic.includes(".") && topic !== "cdc.shop.marks");
    return { messages, isRunning: !hasFailed() };
  }

  /** The offset as it is stored, which Java's serialization wraps. */
  get offset(): string {
    return /\{"(?:ts_sec|file)[^}]*\}/.exec(readFileSync(join(this.folder, "offsets"), "latin1"))?.[0] ?? "";
  }

  stop(): void {
    this.#child.kill("SIGKILL");
  }
}
