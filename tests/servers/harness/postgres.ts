import { chown, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { isRoot } from "../../../scripts/programs.ts";
import { condaProgram, type PostgresName } from "./install.ts";
import { capture, Daemon, execute, waitUntil } from "./process.ts";

const DEFAULTS = ["listen_addresses=", "wal_level=logical", "fsync=off", "autovacuum=off"];

// PostgreSQL refuses to run as root, so it then runs as `nobody`, who must be able to read DB_CACHE.
const NOBODY = 65534;
const OWNER = isRoot ? { uid: NOBODY, gid: NOBODY } : {};

/** A throwaway PostgreSQL server on a Unix socket, ready for logical decoding. */
export class Postgres {
  #daemon: Daemon | undefined;
  #sessions: pg.Client[] = [];

  private constructor(
    readonly name: PostgresName,
    /** Holds the socket, and is removed when the server stops. */
    readonly folder: string,
  ) {}

  /** `settings` are written as `max_connections=200`. */
  static async start(name: PostgresName, settings: string[] = []): Promise<Postgres> {
    const server = new Postgres(name, await mkdtemp(join(tmpdir(), `${name}-`)));
    try {
      await server.#launch(settings);
    } catch (error) {
      await server.stop();
      throw error;
    }
    return server;
  }

  /** Runs a script in one session of psql. Gives its tab-separated output, without headers. */
  async sql(script: string): Promise<string> {
    const flags = ["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--field-separator=\t"];
    const args = [...this.#login, ...flags, "--set=ON_ERROR_STOP=1"];
    return (await capture(condaProgram(this.name, "psql"), args, { input: script })).toString();
  }

  /** A session that stays open beside others, until it is ended or the server stops. */
  async session(): Promise<pg.Client> {
    const session = new pg.Client({ host: this.folder, port: 5432, user: "postgres", database: "postgres" });
    await session.connect();
    this.#sessions.push(session);
    return session;
  }

  /** Ends the server and removes its files. */
  async stop(): Promise<void> {
    await Promise.all(this.#sessions.splice(0).map((session) => session.end()));
    await this.#daemon?.end("SIGQUIT");
    await rm(this.folder, { recursive: true, force: true });
  }

  get #login(): string[] {
    return [`--host=${this.folder}`, "--port=5432", "--username=postgres"];
  }

  async #launch(settings: string[]): Promise<void> {
    const data = join(this.folder, "data");
    const asOwner = { cwd: this.folder, ...OWNER };
    if (isRoot) await chown(this.folder, NOBODY, NOBODY);
    const initdb = ["--pgdata", data, "--username=postgres", "--auth=trust", "--no-sync"];
    await capture(condaProgram(this.name, "initdb"), initdb, asOwner);

    const logging = ["logging_collector=on", `log_directory=${this.folder}`, "log_filename=server.log"];
    const flags = [...DEFAULTS, ...logging, ...settings].flatMap((setting) => ["-c", setting]);
    const args = ["-D", data, "-k", this.folder, "-p", "5432", ...flags];
    const daemon = new Daemon(condaProgram(this.name, "postgres"), args, asOwner);
    this.#daemon = daemon;
    await waitUntil(`${this.name} answers`, async () => {
      if (!daemon.isRunning) {
        const log = await readFile(join(this.folder, "server.log"), "utf8").catch(() => "check its settings");
        throw new Error(`${this.name} did not start: ${log}`);
      }
      return (await execute(condaProgram(this.name, "pg_isready"), this.#login)).status === 0;
    });
  }
}

/** Runs `work` on a new server, which is then stopped. */
export async function withPostgres<T>(
  name: PostgresName,
  settings: string[],
  work: (server: Postgres) => Promise<T>,
): Promise<T> {
  const server = await Postgres.start(name, settings);
  try {
    return await work(server);
  } finally {
    await server.stop();
  }
}
