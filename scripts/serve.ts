import { preview } from "vite";

export interface Served {
  url: string;
  close(): Promise<void>;
}

/** Serves a folder as it is, on a free port of this machine. */
export async function serve(folder: string): Promise<Served> {
  const server = await preview({
    configFile: false,
    appType: "mpa",
    logLevel: "error",
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0 },
  });
  const url = server.resolvedUrls?.local[0];
  if (!url) throw new Error(`Cannot serve ${folder}`);
  return { url, close: () => server.close() };
}
