import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { fixedLocale } from "./web/app/build/fixed-locale.ts";
import { offline } from "./web/app/build/offline.ts";
import { ownAssets } from "./web/app/build/own-assets.ts";
import { workerSource } from "./web/app/build/worker-source.ts";

const fromRoot = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: fromRoot("web/app"),
  base: "./",
  resolve: { alias: { binlogscope: fromRoot("web/engine/index.ts") } },
  plugins: [
    fixedLocale(),
    ownAssets(fromRoot("web/engine")),
    workerSource(fromRoot("web/engine/worker.ts")),
    offline(fromRoot("web/app/offline/service-worker.ts")),
  ],
  build: {
    outDir: fromRoot("dist"),
    emptyOutDir: true,
    target: "es2022",
    modulePreload: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
  experimental: {
    // Assets are named by plain paths from the page, which the one-file page swaps for data: URLs.
    renderBuiltUrl: (file, { hostType }) => (hostType === "js" ? `./${file}` : { relative: true }),
  },
});
