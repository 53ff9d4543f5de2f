import { setTimeout as sleep } from "node:timers/promises";
import type { Connection, ResultSetHeader } from "mysql2/promise";
import { countRows, type Operation, type RowCounts } from "../answers.ts";

export const CUSTOMERS = 400;
export const PRODUCTS = 240;

const OPERATIONS: Record<string, Operation> = { INSERT: "inserted", UPDATE: "updated", DELETE: "deleted" };

export const between = (low: number, high: number) => low + Math.floor(Math.random() * (high - low + 1));
export const pick = <T>(choices: readonly T[]) => choices[between(0, choices.length - 1)];
export const range = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

/** One client of the shop. It adds the server's count of every change to a tally that all clients share. */
export class Client {
  constructor(
    private readonly session: Connection,
    private readonly tally: RowCounts,
  ) {}

  async run(statement: string): Promise<void> {
    await this.session.query(statement);
  }

  /** Runs an INSERT, UPDATE or DELETE on one table, and gives the new row's id. */
  async change(statement: string, ...values: unknown[]): Promise<number> {
    const [, verb = "", table] = /^(\w+) (?:INTO |FROM )?(\w+)/.exec(statement) ?? [];
    const operation = OPERATIONS[verb];
    if (!operation) throw new Error(`Not a row change: ${statement}`);
    const [result] = await this.session.query<ResultSetHeader>(statement, values);
    // An update that matches a row but leaves it as it was is not logged.
    const rows = operation === "updated" ? result.changedRows : result.affectedRows;
    if (rows > 0) countRows(this.tally, `shop.${table}`, operation, rows);
    return result.insertId;
  }

  async transaction(work: () => Promise<unknown>): Promise<void> {
    await this.run("BEGIN");
    await work();
    await this.run("COMMIT");
  }
}

export async function fillShelves(client: Client): Promise<void> {
  const countries = ["DE", "FR", "JP", "US", "BR", "IN", "SE"];
  const customers = range(CUSTOMERS).map((id) => [`customer${id}@example.com`, pick(countries)]);
  await client.change("INSERT INTO customers (email, country) VALUES ?", customers);

  const materials = ["Oak", "Linen", "Copper", "Stoneware", "Wool", "Glass"];
  const things = ["lamp", "bowl", "tray", "vase", "crème brûlée dish", "clock", "frame", "coaster set"];
  const products = range(PRODUCTS).map(() => [
    `${pick(materials)} ${pick(things)}`,
    between(6, 180) - 0.01,
    JSON.stringify({ colour: pick(["sand", "moss", "slate"]), grams: between(80, 2400) }),
  ]);
  await client.change("INSERT INTO products (name, price, attributes) VALUES ?", products);
  await client.change("INSERT INTO stock SELECT id, 200 + id * 7 % 300 FROM products");
  await client.change("INSERT INTO product_views SELECT id, 0 FROM products");
}

async function checkOut(client: Client): Promise<void> {
  // Stock is locked in ascending order, so that clients cannot deadlock.
  const products = [...new Set(range(pick([1, 1, 1, 2, 2, 3, 6]) ?? 1).map(() => between(1, PRODUCTS)))];
  await client.transaction(async () => {
    const order = await client.change(
      "INSERT INTO orders (customer_id, total, placed_at) VALUES (?, ?, NOW(3))",
      between(1, CUSTOMERS),
      (products.length * between(900, 12000)) / 100,
    );
    const items = products.map((product) => [order, product, 1]);
    await client.change("INSERT INTO order_items VALUES ?", items);
    await client.change("UPDATE stock SET on_hand = on_hand - 1 WHERE product_id IN (?)", products);
  });
}

const addToCart = (client: Client) =>
  client.change(
    "INSERT INTO carts (customer_id, product_id) VALUES (?, ?)",
    between(1, CUSTOMERS),
    between(1, PRODUCTS),
  );

const signIn = (client: Client) =>
  client.change(
    "UPDATE customers SET last_seen = NOW(), points = points + 1 WHERE id = ?",
    between(1, CUSTOMERS),
  );

/** Its table has no key, so a replica has to scan it. */
const countView = (client: Client) =>
  client.change("UPDATE product_views SET views = views + 1 WHERE product_id = ?", between(1, PRODUCTS));

const VISITS = [checkOut, checkOut, checkOut, addToCart, addToCart, addToCart, signIn, countView];

/** Visits the shop at random moments, `perSecond` times a second on average, for `seconds`. */
export async function visit(client: Client, perSecond: number, seconds: number): Promise<void> {
  const end = Date.now() + seconds * 1000;
  for (;;) {
    const pause = (-Math.log(1 - Math.random()) * 1000) / perSecond;
    if (Date.now() + pause > end) return;
    await sleep(pause);
    await pick(VISITS)?.(client);
  }
}

/** The back office: every few seconds it moves orders along and expires carts. */
export async function fulfil(client: Client, seconds: number): Promise<void> {
  for (let elapsed = 0; elapsed + 4 < seconds; elapsed += 4) {
    await sleep(4000);
    await client.change(
      "UPDATE orders SET status = 'shipped' WHERE status = 'placed' ORDER BY id LIMIT ?",
      between(4, 14),
    );
    await client.change("DELETE FROM carts WHERE added_at < NOW() - INTERVAL 30 SECOND ORDER BY id LIMIT 25");
  }
}
