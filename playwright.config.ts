import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./scripts/browsers.ts";

const port = Number(process.env.PORT ?? 4179);

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.ts",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  use: { baseURL: `http://localhost:${port}/`, launchOptions: chromiumOptions() },
  webServer: { command: `npx vite preview --port ${port} --strictPort`, port },
});
