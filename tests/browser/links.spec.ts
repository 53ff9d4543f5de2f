import { expect } from "@playwright/test";
import { SAMPLE, openLog, test } from "./page.ts";

/** Links as the first release wrote them, and the fields that must show their settings. */
const RELEASED = {
  "view=reorder&reorder.memory=1024&reorder.policy=good-enough&reorder.goodEnoughShare=0.001&reorder.clients=3":
    {
      "Memory limit": "1 KiB",
      "Eviction policy": "good-enough",
      "Share that is enough": "0.001",
      Clients: "3",
    },
  "view=reorder&reorder.interleaving=logged&reorder.subtransactions=row&reorder.cost=binlog": {
    "Memory limit": "64 MiB",
    Interleaving: "logged",
    Subtransactions: "row",
    "Cost of a change": "binlog",
  },
  "view=reorder&reorder.workload=scenario&reorder.scenarioSize=50&reorder.policy=batch&reorder.batchShare=1":
    {
      "Memory limit": "4 MiB",
      Subtransactions: "50",
      "Share to free": "1",
    },
  "view=replication&replication.workers=1024&replication.fsyncMicros=10000000": {
    Workers: "1024",
    "Sync to disk (µs)": "10000000",
  },
  "view=replication&replication.model=batching&replication.roundTripMicros=0": { "Round trip (µs)": "0" },
  "view=replication&replication.model=pipeline&replication.threads=2&replication.ringSlots=65536&replication.storeEntries=1&replication.storeBytes=1099511627776&replication.parseSpeed=0.001":
    {
      Threads: "2",
      "Ring slots": "65536",
      "Store entries": "1",
      "Store size": "1 TiB",
      "Row parse (MB/s)": "0.001",
      "Sink (MB/s)": "500",
    },
};

for (const [link, fields] of Object.entries(RELEASED)) {
  test(`a released link keeps its settings: ${link.slice(0, 70)}`, async ({ page }) => {
    await openLog(page, SAMPLE, `#v=1&${link}`);
    for (const [label, value] of Object.entries(fields))
      await expect(page.getByLabel(label, { exact: true }).first()).toHaveValue(value);
  });
}

test("a typed count is decimal, and the link holds the number", async ({ page }) => {
  await openLog(page, SAMPLE, "#v=1&view=replication&replication.model=pipeline");
  const entries = page.getByLabel("Store entries");
  await entries.fill("1M");
  await entries.press("Enter");
  await expect(page).toHaveURL(/replication\.storeEntries=1000000\b/);
});
