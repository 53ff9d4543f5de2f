import { cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { run } from "../../scripts/programs.ts";
import { chooseSteps, runScript } from "../../scripts/script.ts";
import { Chromium } from "./browser.ts";
import { cancel } from "./cancel.ts";
import { batching, rows } from "./export.ts";
import { FILE_NAMES, type FileName } from "./files.ts";
import { memory } from "./memory.ts";
import { reorder, replication } from "./models.ts";
import { opening } from "./opening.ts";
import { peers } from "./peers.ts";
import { largeValues, questions } from "./questions.ts";
import { repair } from "./repair.ts";
import { figure } from "./report.ts";
import { scale, tenMillion } from "./scale.ts";
import { schema } from "./schema.ts";
import { browsers, encrypted, seeking } from "./sources.ts";
import { workers } from "./workers.ts";
import { workload } from "./workload.ts";

const SECTIONS = {
  opening,
  peers,
  memory,
  workers,
  scale,
  "ten-million": tenMillion,
  cancel,
  reorder,
  replication,
  rows,
  batching,
  repair,
  workload,
  questions,
  "large-values": largeValues,
  schema,
  encrypted,
  seeking,
  browsers,
};

function chosenFiles(list: string): FileName[] {
  const files = Object.fromEntries(FILE_NAMES.map((name) => [name, name]));
  return chooseSteps(files, list ? list.split(",") : []).map(([, name]) => name);
}

await runScript(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: "string", default: "5" },
      files: { type: "string", default: "" },
      "skip-mysqlbinlog": { type: "boolean", default: false },
      "skip-build": { type: "boolean", default: false },
    },
  });
  const sections = chooseSteps(SECTIONS, positionals);
  const files = chosenFiles(values.files);
  const runs = Number(values.runs);
  if (!Number.isInteger(runs) || runs < 1) throw new Error("--runs takes a whole number, from 1 on");
  if (!values["skip-build"]) run("npm", ["run", "--silent", "build"]);

  const browser = await Chromium.launch();
  try {
    const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
    console.log(`${machine}, load ${figure(loadavg()[0] ?? 0)}. Chromium ${browser.version}. Runs: ${runs}.`);
    for (const [name, section] of sections) {
      console.log(`\n## ${name}\n`);
      await section({ browser, runs, files, skipMysqlbinlog: values["skip-mysqlbinlog"] });
    }
  } finally {
    await browser.close();
  }
});
