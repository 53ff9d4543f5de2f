import { setTimeout as sleep } from "node:timers/promises";
import { between, pick, PRODUCTS, range, type Client } from "./shop.ts";

export const REPRICED = 12;

const NEWSLETTER = range(8)
  .map(
    (item) =>
      `<tr><td><a href="https://shop.example/winter/${item}"><img src="https://shop.example/img/winter-${item}.jpg"` +
      ` alt="" width="280"></a></td><td>Made to last, and ${5 * item}% off until Sunday. Free returns.</td></tr>`,
  )
  .join("\n");

/** A campaign queues all its emails in one transaction: over 64 MB of rows that compress to next to nothing. */
export async function queueNewsletter(client: Client): Promise<void> {
  const batch = 5000;
  await client.run(`SET binlog_transaction_compression = ON, binlog_transaction_compression_level_zstd = 9,
    binlog_rows_query_log_events = ON, cte_max_recursion_depth = ${batch}`);
  await client.transaction(async () => {
    for (const part of range(10)) {
      await client.change(
        `INSERT INTO email_outbox (id, campaign, subject, body)
         WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${batch})
         SELECT ? + i, 'winter-sale', 'Our winter sale starts now', ? FROM n`,
        (part - 1) * batch,
        `<table>\n${NEWSLETTER}\n</table>`,
      );
      await sleep(1200);
    }
  });
}

/** A job that fills a table with long texts in one transaction, a batch each second. */
async function fillInBatches(client: Client, table: string, text: string, batches: number): Promise<void> {
  const rows = 150;
  await client.run("SET binlog_transaction_compression = ON, binlog_transaction_compression_level_zstd = 9");
  await client.transaction(async () => {
    for (const part of range(batches)) {
      await client.change(
        `INSERT INTO ${table}
         WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows})
         SELECT ? + i, ? FROM n`,
        (part - 1) * rows,
        text,
      );
      await sleep(1000);
    }
  });
}

/** Two nightly jobs run at the same time as the campaign, so that a reorder buffer has to choose between them. */
export const renderInvoices = (client: Client) =>
  fillInBatches(client, "invoices", "<tr><td>Oak lamp</td><td>1</td><td>49.99</td></tr>".repeat(280), 24);

export const rebuildSearchIndex = (client: Client) =>
  fillInBatches(client, "search_index", "oak linen copper lamp bowl tray vase ".repeat(200), 34);

/** An import sets a savepoint for each line, as an ORM's nested blocks do, and drops its work table. */
export async function importStock(client: Client): Promise<void> {
  await client.change("INSERT INTO stock_import SELECT id, 10 + id * 13 % 90 FROM products");
  await client.transaction(async () => {
    for (const product of range(PRODUCTS)) {
      await client.run(`SAVEPOINT line_${product}`);
      await client.change(
        "UPDATE stock SET on_hand = on_hand + ? WHERE product_id = ?",
        10 + ((product * 13) % 90),
        product,
      );
      await client.run(`RELEASE SAVEPOINT line_${product}`);
    }
  });
  await client.run("DROP TABLE stock_import");
}

/** Bookkeeping keeps one transaction open for over two minutes. */
export async function reconcile(client: Client): Promise<void> {
  await client.transaction(async () => {
    for (let step = 0; step < 26; step++) {
      const account = pick(["sales", "refunds", "shipping", "fees"]);
      const amount = between(-20_000, 90_000) / 100;
      await client.change(
        "INSERT INTO ledger (account, amount, booked_at) VALUES (?, ?, NOW())",
        account,
        amount,
      );
      await sleep(5000);
    }
  });
}

/** A payment takes part in a distributed transaction, which is in doubt until it is committed. */
export async function preparePayment(client: Client, order: number): Promise<void> {
  await client.run(`XA START 'payment-${order}'`);
  await client.change(
    "INSERT INTO payments (order_id, method, amount) SELECT id, 'card', total FROM orders WHERE id = ?",
    order,
  );
  await client.run(`XA END 'payment-${order}'`);
  await client.run(`XA PREPARE 'payment-${order}'`);
}

/** An update loses its WHERE clause. */
export async function zeroPrices(client: Client): Promise<void> {
  await client.run("SET binlog_rows_query_log_events = ON");
  await client.change("UPDATE products SET price = 0");
}

/** The staff notice free products one by one and type new prices. They also rename some, and withdraw one. */
export async function editProducts(client: Client): Promise<void> {
  for (const step of range(REPRICED)) {
    await client.change("UPDATE products SET price = ? WHERE id = ?", between(6, 180) - 0.05, step * 17);
    if (step % 3 === 0)
      await client.change("UPDATE products SET name = CONCAT(name, ', large') WHERE id = ?", step * 11);
    await sleep(2500);
  }
  await client.change("DELETE FROM products WHERE id = 5");
}
