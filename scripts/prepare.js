// npm runs this when it packs the checkout or installs it as a dependency, and then the package must be built.
// It also runs it after a plain `npm ci` or `npm install` in the checkout, which should build nothing.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";

const { npm_config_local_prefix: project = ".", npm_command: command = "" } = process.env;
const isDependency = realpathSync(project) !== realpathSync(".");

if (isDependency || ["pack", "publish"].includes(command)) {
  const build = ["scripts/launch.js", "scripts/build.ts", "types", "wasm", "package"];
  // Standard output is npm's own, for the name of the packed file.
  process.exitCode = spawnSync(process.execPath, build, { stdio: ["ignore", 2, 2] }).status ?? 1;
}
