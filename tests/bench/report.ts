export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}

type Measurements<Name extends string> = Record<Name, () => Promise<number>>;

/** Takes each measurement in turn, `runs` times over, so that a change in the machine's load hits them all. */
export async function rounds<Name extends string>(
  runs: number,
  measurements: Measurements<Name>,
): Promise<Record<Name, number>[]> {
  const all: Record<Name, number>[] = [];
  for (let run = 0; run < runs; run++) {
    const round = {} as Record<Name, number>;
    for (const name of Object.keys(measurements) as Name[]) round[name] = await measurements[name]();
    all.push(round);
  }
  return all;
}

export function medians<Name extends string>(all: Record<Name, number>[]): Record<Name, number> {
  const names = Object.keys(all[0] ?? {}) as Name[];
  const entries = names.map((name) => [name, median(all.map((round) => round[name]))]);
  return Object.fromEntries(entries) as Record<Name, number>;
}

export async function alternate<Name extends string>(runs: number, measurements: Measurements<Name>) {
  return medians(await rounds(runs, measurements));
}

export const MIB = 2 ** 20;

/** Three significant digits, and never an exponent. */
export const figure = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export const seconds = (value: number) => (value < 1 ? `${figure(value * 1000)} ms` : `${figure(value)} s`);

/** The cells "result, target, verdict". A miss fails the benchmark. */
function judge(value: number, target: string, unit: string, isMet: boolean): string[] {
  if (!isMet) process.exitCode = 1;
  return [figure(value) + unit, target + unit, isMet ? "pass" : "**miss**"];
}

export const atLeast = (value: number, target: number, unit = "x") =>
  judge(value, `≥ ${figure(target)}`, unit, value >= target);

export const atMost = (value: number, target: number, unit = "x") =>
  judge(value, `≤ ${figure(target)}`, unit, value <= target);

export const noTarget = (value: number, unit = "x") => [figure(value) + unit, "none", ""];

/** Prints a Markdown table a row at a time. Each row ends in the cells of one of the above. */
export function table(...headings: string[]): (...cells: string[]) => void {
  const print = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
  print(...headings, "Target", "Verdict");
  console.log(`${"|---".repeat(headings.length + 2)}|`);
  return print;
}
