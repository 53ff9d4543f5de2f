import { deepStrictEqual, ok } from "node:assert";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../../../scripts/programs.ts";
import { withMySql, type MySql } from "../../servers/harness/index.ts";
import { answersFor, saveAnswers, type RowCounts } from "../answers.ts";
import {
  editProducts,
  importStock,
  preparePayment,
  queueNewsletter,
  rebuildSearchIndex,
  reconcile,
  renderInvoices,
  zeroPrices,
} from "./incidents.ts";
import { Client, fillShelves, fulfil, range, visit } from "./shop.ts";

const SECONDS = 300;
const MAX_BYTES = 2_000_000;
const PAID_ORDER = 17;
const IN_DOUBT_ORDER = 342;

/** Five minutes in the life of a shop. Gives each product's id and its price before the mistake. */
async function play(server: MySql, tally: RowCounts): Promise<string[][]> {
  let prices: string[][] = [];
  await server.sql(await readFile(new URL("schema.sql", import.meta.url)));
  const at = async (second: number, work: (client: Client) => Promise<unknown>) => {
    const client = new Client(await server.session("shop"), tally);
    await client.run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
    await sleep(second * 1000);
    await work(client);
  };
  await at(0, fillShelves);
  await Promise.all([
    ...range(6).map(() => at(0, (client) => visit(client, 0.9, SECONDS))),
    at(0, (client) => fulfil(client, SECONDS)),
    at(20, reconcile),
    at(45, (client) => preparePayment(client, PAID_ORDER)),
    at(57, (client) => client.run(`XA COMMIT 'payment-${PAID_ORDER}'`)),
    at(70, importStock),
    at(92, rebuildSearchIndex),
    at(100, renderInvoices),
    at(110, queueNewsletter),
    // The newsletter arrives, and its readers come.
    ...range(24).map((reader) => at(165 + reader / 6, (client) => visit(client, 3, 18 - reader / 2))),
    at(215, (client) => client.run("ALTER TABLE orders ADD COLUMN coupon VARCHAR(20), ALGORITHM = INSTANT")),
    at(250, async (client) => {
      prices = await server.rows("SELECT id, price FROM shop.products");
      await zeroPrices(client);
    }),
    at(260, editProducts),
    at(270, (client) => preparePayment(client, IN_DOUBT_ORDER)),
  ]);
  return prices;
}

/** Records the page's sample, and the server's answers for it. */
export async function recordSample(): Promise<void> {
  await withMySql("mysql84", ["--sync-binlog=1"], async (server) => {
    const tally: RowCounts = {};
    let prices: string[][] = [];
    const path = await server.record(join(ROOT, "web/app/sample.binlog"), async () => {
      prices = await play(server, tally);
    });
    const { size } = await stat(path);
    ok(size < MAX_BYTES, `The sample has ${size} bytes`);

    const answers = await answersFor(server, path);
    deepStrictEqual(answers.tables, tally, "mysqlbinlog and the statements' own row counts disagree");
    await saveAnswers("sample", {
      serverVersion: await server.value("SELECT VERSION()"),
      gtidSet: await server.value("SELECT @@gtid_executed"),
      inDoubt: (await server.rows("XA RECOVER")).map((columns) => columns.at(-1)),
      pricesBefore: Object.fromEntries(prices),
      pricesAtEnd: Object.fromEntries(await server.rows("SELECT id, price FROM shop.products")),
      ...answers,
    });
  });
}
