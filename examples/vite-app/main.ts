import { BinlogError, open, type Progress } from "binlogscope";

const input = document.querySelector("input")!;
const bar = document.querySelector("progress")!;
const output = document.querySelector("pre")!;

function onProgress({ done, total }: Progress): void {
  bar.max = total;
  bar.value = done;
}

async function largestTransactions(files: File[]): Promise<string> {
  const log = await open(files, { onProgress });
  try {
    const { transactions } = await log.list({ sort: "rows", descending: true, count: 5 });
    return transactions.map(({ gtid, rows }) => `${gtid}: ${rows} rows`).join("\n");
  } finally {
    await log.close();
  }
}

input.addEventListener("change", async () => {
  try {
    output.textContent = await largestTransactions([...(input.files ?? [])]);
  } catch (error) {
    output.textContent = error instanceof BinlogError ? `${error.message} ${error.remedy}` : String(error);
  }
});
