import { copyFile, mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { createConnection, type Connection } from "mysql2/promise";
import { isRoot } from "../../../scripts/programs.ts";
import { mariadb118Folder, mysqlProgram, type MySqlName } from "./install.ts";
import { capture, Daemon, execute, type Outcome, waitUntil } from "./process.ts";

const DEFAULTS = [
  "--skip-networking",
  "--server-id=1",
  "--log-bin=binlog",
  "--relay-log=relay",
  "--binlog-format=ROW",
  "--sync-binlog=0",
  "--innodb-flush-log-at-trx-commit=0",
  "--innodb-buffer-pool-size=512M",
  "--max-allowed-packet=1G",
  "--default-time-zone=+00:00",
  "--secure-file-priv=",
];
const MYSQL_DEFAULTS = ["--gtid-mode=ON", "--enforce-gtid-consistency=ON", "--loose-mysqlx=OFF"];

/** A throwaway MySQL or MariaDB server on a Unix socket, logging rows with GTIDs unless told otherwise. */
export class MySql {
  readonly dataDir: string;
  readonly socket: string;
  #daemon: Daemon | undefined;
  #sessions: Connection[] = [];

  private constructor(
    readonly name: MySqlName,
    /** A scratch folder, removed when the server stops. */
    readonly folder: string,
    private options: string[],
  ) {
    this.dataDir = join(folder, "data");
    this.socket = join(folder, "socket");
  }

  /** `options` are the server's own, such as `--binlog-format=MIXED`, and override the defaults. */
  static async start(name: MySqlName, options: string[] = []): Promise<MySql> {
    const server = new MySql(name, await mkdtemp(join(tmpdir(), `${name}-`)), options);
    try {
      await server.#initialize();
      await server.#launch();
    } catch (error) {
      await server.stop();
      throw error;
    }
    return server;
  }

  /** Runs a script in one session of the stock client. Gives its tab-separated output, without headers. */
  async sql(script: string | Uint8Array): Promise<string> {
    const flags = ["--batch", "--skip-column-names", "--binary-mode", "--max-allowed-packet=1G"];
    const client = mysqlProgram(this.name, "mysql");
    return (await capture(client, [...this.#login, ...flags], { input: script })).toString();
  }

  /** Gives a script to the stock client as a user would, whatever comes of it. */
  runClient(script: string | Uint8Array, ...flags: string[]): Promise<Outcome> {
    const login = this.#login.filter((flag) => !flag.includes("character-set"));
    return execute(mysqlProgram(this.name, "mysql"), [...login, ...flags], { input: script });
  }

  /** The GTID of the last transaction in the log. */
  lastGtid(): Promise<string> {
    const ofMySql =
      "CONCAT(@@server_uuid, ':', SUBSTRING_INDEX(REPLACE(@@GLOBAL.gtid_executed, '-', ':'), ':', -1))";
    return this.value(`SELECT ${this.isMariaDb ? "@@gtid_binlog_pos" : ofMySql}`);
  }

  /** The output of `sql`, split into rows and cells. */
  async rows(script: string): Promise<string[][]> {
    const lines = (await this.sql(script)).split("\n").slice(0, -1);
    return lines.map((line) => line.split("\t"));
  }

  /** The first cell that a script prints. */
  async value(script: string): Promise<string> {
    const cell = (await this.rows(script))[0]?.[0];
    if (cell === undefined) throw new Error(`No result from: ${script}`);
    return cell;
  }

  /** A session that stays open beside others, until it is ended or the server stops. */
  async session(database?: string): Promise<Connection> {
    const session = await createConnection({
      socketPath: this.socket,
      user: "root",
      database,
      charset: "utf8mb4",
      multipleStatements: true,
      dateStrings: true,
      // An update then affects only the rows that it changes.
      flags: ["-FOUND_ROWS"],
    });
    // Killing the server breaks idle sessions; busy ones reject their query.
    session.on("error", () => {});
    this.#sessions.push(session);
    return session;
  }

  /** The paths of the server's binlogs, oldest first. */
  async logs(): Promise<string[]> {
    return (await this.rows("SHOW BINARY LOGS")).map(([name = ""]) => join(this.dataDir, name));
  }

  async currentLog(): Promise<string> {
    const path = (await this.logs()).at(-1);
    if (!path) throw new Error("The server has no binlog");
    return path;
  }

  /** Saves what `work` makes the server log as one closed binlog, and gives its path. */
  async record(target: string, work: string | (() => Promise<unknown>)): Promise<string> {
    await this.sql("FLUSH BINARY LOGS");
    const log = await this.currentLog();
    await (typeof work === "string" ? this.sql(work) : work());
    if ((await this.currentLog()) !== log)
      throw new Error(`The server rotated its log while recording ${target}`);
    await this.sql("FLUSH BINARY LOGS");
    await mkdir(dirname(target), { recursive: true });
    await copyFile(log, target);
    return target;
  }

  mysqlbinlog(...args: string[]): Promise<Buffer> {
    return capture(mysqlProgram(this.name, "mysqlbinlog"), ["--no-defaults", ...args]);
  }

  /** Asks the server for one of its logs, which it sends plain, and gives the copy's path. */
  async rawCopy(log: string): Promise<string> {
    const flags = ["--user=root", `--socket=${this.socket}`, "--read-from-remote-server", "--raw"];
    await this.mysqlbinlog(...flags, `--result-file=${this.folder}/`, basename(log));
    return join(this.folder, basename(log));
  }

  mysqldump(...args: string[]): Promise<Buffer> {
    return capture(mysqlProgram(this.name, "mysqldump"), [...this.#login, ...args]);
  }

  /** Crashes the server. Its files stay, for `restart`. */
  async kill(): Promise<void> {
    await this.#daemon?.end("SIGKILL");
    for (const session of this.#sessions.splice(0)) session.destroy();
  }

  /** Shuts the server down cleanly if it runs, and starts it on the same files with any further options. */
  async restart(options: string[] = []): Promise<void> {
    await this.#daemon?.end("SIGTERM");
    this.options = [...this.options, ...options];
    await this.#launch();
  }

  /** Ends the server and removes its files. */
  async stop(): Promise<void> {
    await this.kill();
    await rm(this.folder, { recursive: true, force: true });
  }

  get isMariaDb(): boolean {
    return this.name.startsWith("mariadb");
  }

  get #login(): string[] {
    return ["--no-defaults", "--user=root", `--socket=${this.socket}`, "--default-character-set=utf8mb4"];
  }

  get #location(): string[] {
    const base = this.name === "mariadb118" ? [`--basedir=${mariadb118Folder()}`] : [];
    return ["--no-defaults", `--datadir=${this.dataDir}`, ...base, ...(isRoot ? ["--user=root"] : [])];
  }

  async #initialize(): Promise<void> {
    if (this.isMariaDb) {
      const flags = ["--auth-root-authentication-method=normal", "--skip-test-db"];
      await capture(mysqlProgram(this.name, "mysql_install_db"), [...this.#location, ...flags]);
    } else {
      await capture(mysqlProgram(this.name, "mysqld"), [...this.#location, "--initialize-insecure"]);
    }
  }

  async #launch(): Promise<void> {
    const errorLog = join(this.folder, "error.log");
    const daemon = new Daemon(mysqlProgram(this.name, "mysqld"), [
      ...this.#location,
      `--socket=${this.socket}`,
      `--log-error=${errorLog}`,
      ...DEFAULTS,
      ...(this.isMariaDb ? [] : MYSQL_DEFAULTS),
      ...this.options,
    ]);
    this.#daemon = daemon;
    await waitUntil(`${this.name} answers`, async () => {
      if (!daemon.isRunning) throw new Error((await readFile(errorLog, "utf8")).slice(-2000));
      const { status } = await execute(mysqlProgram(this.name, "mysql"), this.#login, { input: "SELECT 1" });
      return status === 0;
    });
  }
}

/** Runs `work` on a new server, which is then stopped. */
export async function withMySql<T>(
  name: MySqlName,
  options: string[],
  work: (server: MySql) => Promise<T>,
): Promise<T> {
  const server = await MySql.start(name, options);
  try {
    return await work(server);
  } finally {
    await server.stop();
  }
}
