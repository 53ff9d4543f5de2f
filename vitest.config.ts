import { fileURLToPath } from "node:url";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

function project(name: string, include: string[], minutes: number): TestProjectInlineConfiguration {
  const timeout = minutes * 60_000;
  return {
    extends: true,
    test: { name, include, testTimeout: timeout, hookTimeout: timeout, fileParallelism: name === "unit" },
  };
}

export default defineConfig({
  resolve: { alias: { binlogscope: fileURLToPath(new URL("web/engine/index.ts", import.meta.url)) } },
  test: {
    projects: [
      project("unit", ["web/**/*.test.ts", "tests/{engine,layers}/*.test.ts"], 1),
      project("package", ["tests/package/*.test.ts"], 2),
      project("release", ["tests/release/*.test.ts"], 10),
      project("install", ["tests/package/git/*.test.ts"], 40),
      project("parquet", ["tests/parquet/*.test.ts"], 20),
      project("servers", ["tests/servers/*.test.ts"], 20),
    ],
  },
});
