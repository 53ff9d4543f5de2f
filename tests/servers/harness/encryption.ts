import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mysqlProgram } from "./install.ts";

/** Server options that encrypt the logs with keys in this file, which for MariaDB it writes. */
export function encryptionOptions(name: "mysql80" | "mariadb", keyring: string): string[] {
  if (name === "mysql80") {
    const plugins = join(dirname(mysqlProgram(name, "mysqld")), "../lib/plugin");
    return [
      `--plugin-dir=${plugins}`,
      "--early-plugin-load=keyring_file.so",
      `--keyring-file-data=${keyring}`,
      "--binlog-encryption=ON",
    ];
  }
  writeFileSync(keyring, `1;${randomBytes(32).toString("hex")}\n`);
  return [
    "--plugin-load-add=file_key_management",
    `--file-key-management-filename=${keyring}`,
    "--encrypt-binlog=ON",
  ];
}
