import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./scripts/browsers.ts";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.ts",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  use: { launchOptions: chromiumOptions() },
});
