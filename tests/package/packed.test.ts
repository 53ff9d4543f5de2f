import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, createServer } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { output, ROOT } from "../../scripts/programs.ts";
import { checkPlainPage, checkSizeGate, Consumer, linesShownAt, linesShownBy, sample } from "./consumer.ts";

const consumer = new Consumer();

beforeAll(async () => {
  const packed = output("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", consumer.folder]);
  await consumer.install(`./${JSON.parse(packed)[0].filename}`);
});

afterAll(() => consumer.remove());

test("installing the packed file brings no other package and runs nothing, so it needs no Rust", () => {
  const { packages } = JSON.parse(readFileSync(join(consumer.folder, "package-lock.json"), "utf8"));
  expect(Object.keys(packages)).toEqual(["", "node_modules/binlogscope"]);
  expect(packages["node_modules/binlogscope"].hasInstallScript).toBeUndefined();
});

test("the size gate runs in Node", () => checkSizeGate(consumer));

test("the plain page runs with no bundler", () => checkPlainPage(consumer));

describe("the Vite app", () => {
  const root = join(consumer.folder, "vite-app");
  const config = { root, configFile: false, logLevel: "warn" };

  function expectLargest(lines) {
    const largest = sample.transactions.toSorted((a, b) => b.rows - a.rows);
    expect(lines).toHaveLength(5);
    expect(lines.slice(0, 2)).toEqual(largest.slice(0, 2).map(({ gtid, rows }) => `${gtid}: ${rows} rows`));
  }

  beforeAll(() => cpSync(join(ROOT, "examples/vite-app"), root, { recursive: true }));

  test("runs once built", async () => {
    await build(config);
    expectLargest(await linesShownBy(join(root, "dist")));
  });

  test("runs on the development server", async () => {
    const server = await createServer({
      ...config,
      server: { host: "127.0.0.1", fs: { allow: [consumer.folder] } },
    });
    await server.listen();
    expectLargest(await linesShownAt(server.resolvedUrls.local[0]).finally(() => server.close()));
  });

  test("type-checks against the installed types", async () => {
    const flags = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
    const { stdout, status } = await consumer.node(
      join(ROOT, "node_modules/typescript/bin/tsc"),
      ...flags,
      join(root, "main.ts"),
    );
    expect({ errors: stdout.toString(), status }).toEqual({ errors: "", status: 0 });
  });
});
