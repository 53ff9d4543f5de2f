import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const fromRoot = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: fromRoot("web/app"),
  base: "./",
  resolve: { alias: { binlogscope: fromRoot("web/engine/index.ts") } },
  build: { outDir: fromRoot("dist"), emptyOutDir: true, target: "es2022" },
});
