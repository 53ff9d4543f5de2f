import { createHash } from "node:crypto";
import { readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Plugin } from "vite";
import { classicScript } from "./classic-script.ts";
import { type Site, contentOf, oneFilePage } from "./one-file.ts";
import { policyTag, withHeadTags } from "./policy.ts";

function hostedPage(site: Site): string {
  const policy = policyTag({ script: "'self'", style: "'self'", assets: "'self'", worker: "'self' blob:" });
  const manifest = '<link rel="manifest" href="./manifest.webmanifest" />';
  return withHeadTags(contentOf(site, "index.html").toString(), policy, manifest);
}

function serviceWorker(entry: string, site: Site): Promise<string> {
  const digest = createHash("sha256");
  for (const content of site.values()) digest.update(content);
  // Some hosts redirect index.html to the folder, and a redirected response cannot answer a navigation.
  const files = [...site.keys()].map((path) => (path === "index.html" ? "./" : path));
  const isOnDemand = (path: string) => path.startsWith("assets/parquet_bg");
  const lists = { files: files.filter((path) => !isOnDemand(path)), onDemand: files.filter(isOnDemand) };
  return classicScript(entry, { SITE: JSON.stringify({ ...lists, digest: digest.digest("hex") }) });
}

/** Finishes the built site with its policy and service worker, and writes the one-file page beside it. */
export function offline(serviceWorkerEntry: string): Plugin {
  return {
    name: "offline",
    apply: "build",
    async writeBundle(_options, bundle) {
      const { publicDir, build } = this.environment.config;
      const site: Site = new Map();
      for (const path of [...Object.keys(bundle), ...(await readdir(publicDir))].sort()) {
        site.set(path, await readFile(join(build.outDir, path)));
      }
      await writeFile(join(build.outDir, "binlogscope.html"), oneFilePage(site));

      site.set("index.html", Buffer.from(hostedPage(site)));
      await writeFile(join(build.outDir, "index.html"), contentOf(site, "index.html"));
      await writeFile(join(build.outDir, "service-worker.js"), await serviceWorker(serviceWorkerEntry, site));
    },
  };
}
