// Fails a CI job when a migration's binlog holds a transaction over a size.
//
//     node size-gate.js "64 MiB" binlog.000042 [binlog.000043 ...]
import { open } from "binlogscope";

const [limit = "", ...paths] = process.argv.slice(2);
const log = await open(paths);
try {
  const min = (await log.parseSize(limit)) + 1;
  for await (const { file, offset, uncompressedBytes } of log.transactions({
    size: { metric: "uncompressedBytes", min },
  })) {
    console.error(`${file}:${offset} has ${uncompressedBytes} bytes, which is over ${limit}`);
    process.exitCode = 1;
  }
  // What could not be read could not be checked.
  for (const { message } of (await log.summary()).problems) {
    console.error(message);
    process.exitCode = 1;
  }
} finally {
  await log.close();
}
