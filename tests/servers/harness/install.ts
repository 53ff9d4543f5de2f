import { tmpdir } from "node:os";
import { join } from "node:path";
import { condaInstall } from "../../../scripts/conda.ts";
import { debianProgram } from "../../../scripts/programs.ts";

const CACHE = process.env.DB_CACHE ?? join(tmpdir(), "binlog-servers");

const PACKAGES = {
  mysql57: ["mysql=5.7.20"],
  mysql80: ["mysql-server=8.0.33", "mysql-client=8.0.33"],
  mysql84: ["mysql-server=8.4.2", "mysql-client=8.4.2"],
  mysql96: ["mysql-server=9.6.0", "mysql-client=9.6.0"],
  pg16: ["postgresql=16"],
  pg18: ["postgresql=18"],
} as const;

const MARIADB_PROGRAMS = {
  mysqld: "mariadbd",
  mysql: "mariadb",
  mysqlbinlog: "mariadb-binlog",
  mysqldump: "mariadb-dump",
  mysql_install_db: "mariadb-install-db",
} as const;

export type PostgresName = "pg16" | "pg18";
export type MySqlName = "mysql57" | "mysql80" | "mysql84" | "mysql96" | "mariadb";
export type MySqlProgram = keyof typeof MARIADB_PROGRAMS;

/** The path of one of a server's programs. The server is installed on first use. */
export function condaProgram(server: keyof typeof PACKAGES, program: string): string {
  condaInstall(join(CACHE, server), PACKAGES[server]);
  return join(CACHE, server, "bin", program);
}

/** The same for MySQL and MariaDB, whose programs go by MySQL's names here. */
export function mysqlProgram(server: MySqlName, program: MySqlProgram): string {
  if (server === "mariadb") return debianProgram("mariadb-server", MARIADB_PROGRAMS[program]);
  return condaProgram(server, program);
}
