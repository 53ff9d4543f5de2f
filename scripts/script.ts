/** Runs a script's work. A failure ends the process with its message, not with a stack trace. */
export async function runScript(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
}

/** The steps that the arguments name, or all of them if there are no arguments. */
export function chooseSteps<Step>(steps: Record<string, Step>, names: string[]): [string, Step][] {
  if (names.length === 0) return Object.entries(steps);
  return names.map((name) => {
    const step = steps[name];
    if (!step) throw new Error(`There is no "${name}". Choose from: ${Object.keys(steps).join(", ")}`);
    return [name, step];
  });
}
