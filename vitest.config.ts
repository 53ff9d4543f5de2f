import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const MINUTE = 60_000;

export default defineConfig({
  resolve: { alias: { binlogscope: fileURLToPath(new URL("web/engine/index.ts", import.meta.url)) } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["web/**/*.test.ts", "tests/engine/*.test.ts"],
          testTimeout: MINUTE,
        },
      },
      {
        extends: true,
        test: {
          name: "servers",
          include: ["tests/servers/*.test.ts"],
          fileParallelism: false,
          testTimeout: 20 * MINUTE,
          hookTimeout: 20 * MINUTE,
        },
      },
    ],
  },
});
