import type { EvictionPolicy, Log } from "binlogscope";
import type { Stage } from "./browser.ts";
import { benchFile } from "./files.ts";
import { alternate, atLeast, atMost, median, seconds, table } from "./report.ts";
import type { Section, Setting } from "./section.ts";

/** A method of `Log` and its request. */
type Model = [method: keyof Log, request: object];

/** Runs in the browser: opens the files, and then runs each model once. */
async function openAndRun({ open, secondsOf }: Stage, models: Model[]) {
  const { log, opening } = await open();
  const times = [];
  for (const [method, request] of models) {
    const run = log[method] as (request: object) => Promise<unknown>;
    times.push(await secondsOf(() => run.call(log, request)));
  }
  return { opening, times };
}

/** The median times of opening a log and of each model on it. */
async function timeModels({ browser, runs }: Setting, path: string, models: Model[]) {
  const results: Awaited<ReturnType<typeof openAndRun>>[] = [];
  for (let run = 0; run < runs; run++) results.push(await browser.withPackage([path], openAndRun, models));
  return {
    opening: median(results.map(({ opening }) => opening)),
    times: models.map((_, model) => median(results.map(({ times }) => times[model] ?? NaN))),
  };
}

async function runScenario(
  { engine, secondsOf }: Stage,
  [policy, subtransactions]: [EvictionPolicy, number],
) {
  const log = await engine.open([]);
  // With no files, `open` does not wait for the engine to be downloaded and started.
  await log.profile();
  const request = { memory: 4 << 20, policies: [policy] };
  return secondsOf(() => log.reorderScenario(subtransactions, request));
}

/** The eviction policies against each other, and the reorder buffer on bulk. */
export const reorder: Section = async (setting) => {
  const scenario = (policy: EvictionPolicy, subtransactions: number) => () =>
    setting.browser.withPackage([], runScenario, [policy, subtransactions] as [EvictionPolicy, number]);
  const row = table("Reorder buffer", "Time", "Against", "Ratio");

  for (const policy of ["heap", "three-lists"] as const) {
    const { scan, usual, few, many } = await alternate(setting.runs, {
      scan: scenario("scan", 100_000),
      usual: scenario(policy, 100_000),
      few: scenario(policy, 50_000),
      many: scenario(policy, 500_000),
    });
    row(
      `\`scan\`, 100,000 subtransactions`,
      seconds(scan),
      `\`${policy}\`: ${seconds(usual)}`,
      ...atLeast(scan / usual, 40),
    );
    row(
      `\`${policy}\`, 500,000 subtransactions`,
      seconds(many),
      `50,000: ${seconds(few)}`,
      ...atMost(many / few, 15),
    );
  }

  const { opening, times } = await timeModels(setting, await benchFile("bulk"), [
    ["reorder", { record: true }],
    ["reorder", { curve: 12 }],
  ]);
  const [one = NaN, curve = NaN] = times;
  row("One run over bulk", seconds(one), `opening: ${seconds(opening)}`, ...atMost(one / opening, 2));
  row(
    "A curve of 12 limits over bulk",
    seconds(curve),
    `opening: ${seconds(opening)}`,
    ...atMost(curve / opening, 5),
  );
};

const REPLICATION_MODELS: Record<string, Model> = {
  "Group commit": ["groupCommit", {}],
  "Parallel apply": ["parallelApply", {}],
  "Batched apply": ["batchedApply", {}],
  "Payload memory": ["payloadMemory", {}],
  "Staged pipeline": ["stagedPipeline", {}],
};

/** Each replication model, with its default settings, against opening the file. */
export const replication: Section = async (setting) => {
  const row = table("Model", "File", "Time", "Opening", "Ratio");
  for (const file of ["oltp", "bulk"] as const) {
    const { opening, times } = await timeModels(
      setting,
      await benchFile(file),
      Object.values(REPLICATION_MODELS),
    );
    Object.keys(REPLICATION_MODELS).forEach((name, model) => {
      const time = times[model] ?? NaN;
      row(name, file, seconds(time), seconds(opening), ...atMost(time / opening, 2));
    });
  }
};
