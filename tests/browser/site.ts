import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { ROOT } from "../../scripts/programs.ts";

export const DIST = join(ROOT, "dist");
const SUB_PATH = "/some/where/deep/";

// Like the plainest static servers, it does not know the media type of wasm.
const MEDIA_TYPES: Partial<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export interface Site {
  url: string;
  /** The paths asked for. */
  requests: string[];
  /** Files to serve in place of the built ones. */
  replaced: Map<string, string>;
  stop(): void;
}

/** Serves the built site under a sub-path. */
export async function serveSite(): Promise<Site> {
  const requests: string[] = [];
  const replaced = new Map<string, string>();
  const server = createServer(async ({ url = "" }, response) => {
    requests.push(url);
    const path = url.slice(SUB_PATH.length) || "index.html";
    const built = url.startsWith(SUB_PATH) ? await readFile(join(DIST, path)).catch(() => null) : null;
    response.writeHead(built ? 200 : 404, {
      "content-type": MEDIA_TYPES[extname(path)] ?? "application/octet-stream",
    });
    response.end(replaced.get(path) ?? built);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${port}${SUB_PATH}`, requests, replaced, stop };
}
