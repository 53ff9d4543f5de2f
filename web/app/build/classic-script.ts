import { type Rolldown, build } from "vite";

/** Bundles a module and all that it imports into one script that needs no module loader. */
export async function classicScript(entry: string, define: Record<string, string> = {}): Promise<string> {
  const result = await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    define,
    build: { write: false, target: "es2022", rolldownOptions: { input: entry, output: { format: "iife" } } },
  });
  return (result as Rolldown.RolldownOutput).output[0].code;
}
