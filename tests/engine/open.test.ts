import { createHash } from "node:crypto";
import { mkdtempSync, openAsBlob, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { built, collect, fixturePath, SAMPLE, serverAnswers } from "./fixtures.ts";

const { open, BinlogError } = built;

async function opened(...args: Parameters<typeof open>) {
  const log = await open(...args);
  onTestFinished(() => log.close());
  return log;
}

function scratchFile(name: string, contents: string | Uint8Array) {
  const folder = mkdtempSync(join(tmpdir(), "binlogscope-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

const LOG = fixturePath("mysql84-large-payload.binlog");

test.each([
  ["a path", () => LOG],
  ["bytes", () => readFileSync(LOG)],
  ["an ArrayBuffer", () => new Uint8Array(readFileSync(LOG)).buffer],
  ["a list with a File", () => [new File([readFileSync(LOG)], "binlog.000007")]],
  ["a Blob on a file", () => openAsBlob(LOG)],
])("%s gives the server's transactions", async (_, source) => {
  const log = await opened(await source());
  expect(await collect(log.transactions())).toMatchObject(
    serverAnswers("mysql84-large-payload").transactions,
  );
});

test("a folder is one timeline, with a transaction that spans its files", async () => {
  const log = await opened(fixturePath("sets/mariadb-relay"), { workers: 2 });
  const { transactions } = serverAnswers("sets/mariadb-relay");
  expect(await collect(log.transactions())).toMatchObject(transactions);
  expect(await collect(log.rows())).toHaveLength(transactions.reduce((sum, { rows }) => sum + rows, 0));
});

test("any number of workers gives the same bytes", async () => {
  const digests = [];
  for (const workers of [1, 2, 3]) {
    const log = await opened(SAMPLE, { workers });
    const hash = createHash("sha256").update(JSON.stringify(await log.summary()));
    const filter = { tables: ["customers", "stock"], operations: ["update" as const] };
    for (const format of ["rowsJson", "undoSql"] as const) {
      for await (const piece of log.export({ format, filter })) hash.update(piece);
    }
    hash.update(JSON.stringify([await log.reorder(), await log.batchedApply()]));
    hash.update(JSON.stringify(await log.search({ search: { value: "7" } })));
    digests.push(hash.digest("hex"));
    expect((await log.profile()).workers).toBe(workers);
  }
  expect(new Set(digests).size).toBe(1);
});

test("a dump names the columns, given at first or later", async () => {
  const path = fixturePath("mariadb-values-dump.binlog");
  const schema = readFileSync(fixturePath("mariadb-values-dump.schema.sql"));
  const log = await opened(path);
  const firstImage = async (from = log) => (await collect(from.rows()))[0]?.after;
  expect(await firstImage()).toHaveProperty("@1");
  await log.setSchema(schema.toString());
  expect(await firstImage()).toHaveProperty("id");
  expect(await firstImage(await opened(path, { schema }))).toEqual(await firstImage());
});

test("an unread export stalls without holding up other calls", async () => {
  const log = await opened(SAMPLE, { workers: 2 });
  let progress = { done: 0, total: 1 };
  const reader = log
    .export({ format: "rowsJson" }, { onProgress: (latest) => (progress = latest) })
    .getReader();
  await reader.read();
  expect((await log.reorder()).totalTxns).toBeGreaterThan(0);
  expect(progress.done).toBeLessThan(progress.total);
  await reader.cancel();
  expect((await log.summary()).transactions).toBe(serverAnswers("sample").transactions.length);
});

test.each([1, 2])(
  "reused buffers change no byte, and a piece that is taken back is empty (%i)",
  async (workers) => {
    const log = await opened(SAMPLE, { workers });
    for (const format of ["rowsJson", "replaySql"] as const) {
      const request = { format, filter: { operations: ["insert" as const] } };
      const owned = await collect(log.export(request));
      const [hash, lent] = [createHash("sha256"), [] as Uint8Array[]];
      for await (const piece of log.export(request, { reuseBuffers: true })) {
        await setImmediate();
        hash.update(piece);
        lent.push(piece);
      }
      expect(hash.digest("hex")).toBe(createHash("sha256").update(Buffer.concat(owned)).digest("hex"));
      expect(lent[0]).toHaveLength(0);
    }
  },
);

test("errors have a code, an offset and a next step", async () => {
  const error: unknown = await open(fixturePath("unreadable/mariadb-encrypted.binlog")).catch(
    (e: unknown) => e,
  );
  expect(error).toBeInstanceOf(BinlogError);
  expect(error).toMatchObject({ code: "encrypted", offset: 256, file: "mariadb-encrypted.binlog" });
  await expect(open("no-such-file")).rejects.toMatchObject({ code: "unreadable" });
  await expect(open(new Blob())).rejects.toMatchObject({ code: "empty" });
  await expect(open(LOG, { wasmUrl: "no-such.wasm" })).rejects.toMatchObject({ code: "noEngine" });
  await expect((await opened(LOG)).summary({ startPosition: -1 })).rejects.toMatchObject({
    code: "badRequest",
  });
});

test("a file that shrinks after opening is not misread", async () => {
  const path = scratchFile("binlog.000001", readFileSync(LOG));
  const log = await opened(path);
  truncateSync(path, 1000);
  await expect(collect(log.rows())).rejects.toMatchObject({ code: "fileChanged" });
});

test("a signal cancels opening, and a run without harming the log", async () => {
  const abortOnProgress = () => {
    const controller = new AbortController();
    return { signal: controller.signal, onProgress: () => controller.abort() };
  };
  await expect(open(SAMPLE, abortOnProgress())).rejects.toMatchObject({ name: "AbortError" });
  const log = await opened([]);
  const slow = log.reorderScenario(500_000, { policies: ["scan"], memory: 4 << 20 }, abortOnProgress());
  await expect(slow).rejects.toMatchObject({ name: "AbortError" });
  expect(await log.parseSize("64 MB")).toBe(64 << 20);
});

test("closing rejects pending and later calls", async () => {
  const log = await open(SAMPLE);
  const pending = expect(collect(log.rows())).rejects.toMatchObject({ code: "closed" });
  await log.close();
  await pending;
  await expect(log.summary()).rejects.toMatchObject({ code: "closed" });
});

test.each([
  ["process.exit(3)", "workerDied"],
  // A trap, as Rust's allocator leaves when wasm memory cannot grow.
  ["throw new WebAssembly.RuntimeError('unreachable')", "outOfMemory"],
])("a worker that ends with %s rejects every pending call", async (death, code) => {
  const workerUrl = scratchFile(
    "dying.mjs",
    `import { parentPort } from "node:worker_threads";
     parentPort.on("message", ({ command }) => { if (command?.name === "sizes") { ${death}; } });`,
  );
  const log = await opened([], { workerUrl });
  const calls = [log.summary(), log.timeline(), log.sizes()];
  await Promise.all(calls.map((call) => expect(call).rejects.toMatchObject({ code })));
  expect((await (await opened(LOG)).summary()).problems).toEqual([]);
});
