import { type Plugin, normalizePath } from "vite";

/**
 * The page tells the engine where its worker and wasm are. This keeps Vite from also following the
 * engine's default locations, which would add files to the site that the page never loads.
 */
export function ownAssets(engineFolder: string): Plugin {
  return {
    name: "own-assets",
    enforce: "pre",
    transform: (code, id) =>
      id.startsWith(normalizePath(engineFolder)) ? code.replaceAll("import.meta.url", "location.href") : null,
  };
}
