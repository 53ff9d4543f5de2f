export { binlogscope, binlogscopeJson, binlogscopeLines, commandPath } from "./command.ts";
export { encryptionOptions } from "./encryption.ts";
export { mysqlProgram, type MySqlName, type PostgresName } from "./install.ts";
export { MySql, withMySql } from "./mysql.ts";
export { Postgres, withPostgres } from "./postgres.ts";
export { capture, execute, waitUntil } from "./process.ts";
export { catchUp, connectReplica, sourceOptions } from "./replication.ts";
