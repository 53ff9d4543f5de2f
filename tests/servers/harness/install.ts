import { copyFileSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { condaInstall } from "../../../scripts/conda.ts";
import { debianProgram, output } from "../../../scripts/programs.ts";

const CACHE = process.env.DB_CACHE ?? join(tmpdir(), "binlog-servers");

const PACKAGES = {
  mysql57: ["mysql=5.7.20"],
  mysql8019: ["mysql-server=8.0.19", "mysql-client=8.0.19"],
  mysql80: ["mysql-server=8.0.33", "mysql-client=8.0.33"],
  mysql84: ["mysql-server=8.4.2", "mysql-client=8.4.2"],
  mysql96: ["mysql-server=9.6.0", "mysql-client=9.6.0"],
  pg16: ["postgresql=16"],
  pg18: ["postgresql=18"],
  go: ["go-nocgo"],
} as const;

const MARIADB_PROGRAMS = {
  mysqld: "mariadbd",
  mysql: "mariadb",
  mysqlbinlog: "mariadb-binlog",
  mysqldump: "mariadb-dump",
  mysql_install_db: "mariadb-install-db",
} as const;

export type PostgresName = "pg16" | "pg18";
export type MySqlName =
  "mysql57" | "mysql8019" | "mysql80" | "mysql84" | "mysql96" | "mariadb" | "mariadb118";
export type MySqlProgram = keyof typeof MARIADB_PROGRAMS;

/** The path of one of a server's programs. The server is installed on first use. */
export function condaProgram(server: keyof typeof PACKAGES, program: string): string {
  condaInstall(join(CACHE, server), PACKAGES[server]);
  return join(CACHE, server, "bin", program);
}

/** The base folder of Debian 13's MariaDB, whose programs are started with that system's libraries. Needs root. */
export function mariadb118Folder(): string {
  const [system, base] = [join(CACHE, "trixie"), join(CACHE, "mariadb118")];
  if (existsSync(join(base, "share"))) return base;
  console.log(`Installing MariaDB 11.8 into ${system}`);
  for (const folder of [system, base]) rmSync(folder, { recursive: true, force: true });
  const packages = "--include=mariadb-server,mariadb-client";
  output(debianProgram("debootstrap", "debootstrap"), ["--variant=minbase", packages, "trixie", system]);
  const libraries = join(system, "usr/lib/x86_64-linux-gnu");
  const loader = `'${libraries}/ld-linux-x86-64.so.2' --library-path '${libraries}'`;
  const clients = ["mariadb", "mariadb-binlog", "mariadb-dump", "my_print_defaults", "resolveip"];
  for (const folder of ["bin", "sbin"]) mkdirSync(join(base, folder), { recursive: true });
  for (const path of ["sbin/mariadbd", ...clients.map((name) => `bin/${name}`)])
    writeFileSync(join(base, path), `#!/bin/sh\nexec ${loader} '${join(system, "usr", path)}' "$@"\n`, {
      mode: 0o755,
    });
  copyFileSync(join(system, "usr/bin/mariadb-install-db"), join(base, "bin/mariadb-install-db"));
  for (const folder of ["lib", "share"]) symlinkSync(join(system, "usr", folder), join(base, folder));
  return base;
}

/** A program of MySQL or MariaDB, whose programs go by MySQL's names here. */
export function mysqlProgram(server: MySqlName, program: MySqlProgram): string {
  if (server === "mariadb") return debianProgram("mariadb-server", MARIADB_PROGRAMS[program]);
  if (server === "mariadb118")
    return join(mariadb118Folder(), program === "mysqld" ? "sbin" : "bin", MARIADB_PROGRAMS[program]);
  return condaProgram(server, program);
}
