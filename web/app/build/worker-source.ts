import type { Plugin } from "vite";
import { classicScript } from "./classic-script.ts";

const NAME = "virtual:worker-source";

/** Offers the engine's worker as a string, from which the page makes a Blob. */
export function workerSource(entry: string): Plugin {
  return {
    name: "worker-source",
    resolveId: (id) => (id === NAME ? `\0${NAME}` : null),
    load: async (id) =>
      id === `\0${NAME}` ? `export default ${JSON.stringify(await classicScript(entry))};` : null,
  };
}
