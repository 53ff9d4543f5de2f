/** Ordinary work, on which the models of CDC readers are held against the readers. */

const numbers = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

export const ORDERS = `USE shop; DROP TABLE IF EXISTS orders, lines_of;
  CREATE TABLE orders (id BIGINT PRIMARY KEY, state ENUM('new', 'paid', 'sent'), total DECIMAL(10, 2), placed DATETIME(3),
    note VARCHAR(2000), details JSON, token VARBINARY(16));
  CREATE TABLE lines_of (order_id BIGINT, line INT, units INT, PRIMARY KEY (order_id, line));`;

const order = (id: number) =>
  `(${id}, 'new', ${id * 1.25}, '2024-02-29 12:00:00.5', REPEAT('n', ${50 + ((id * 37) % 700)}), '{"gift": true, "by": "a${id}"}', UNHEX(MD5(${id})))`;
const insert = (ids: number[]) => `INSERT INTO orders VALUES ${ids.map(order).join()};`;
const batch = (at: number) => numbers(50).map((id) => 50 * (at - 1) + id);

/** Each gives what must be there before, and its transactions. */
export const WORKLOADS: Record<string, (count: number) => { before: string; transactions: string[] }> = {
  inserts: (count) => ({ before: "", transactions: numbers(count).map((at) => insert(batch(at))) }),
  deletes: (count) => ({
    before: numbers(count)
      .map((at) => insert(batch(at)))
      .join(""),
    transactions: numbers(count).map((at) => `DELETE FROM orders WHERE id <= ${50 * at};`),
  }),
  "mixed small transactions": (count) => ({
    before: "",
    transactions: numbers(10 * count).map(
      (id) => `BEGIN; ${insert([id])} INSERT INTO lines_of VALUES (${id}, 1, 1), (${id}, 2, 5);
        UPDATE orders SET state = 'paid' WHERE id = ${id};
        ${id % 5 === 0 ? `DELETE FROM lines_of WHERE order_id = ${id - 1}; UPDATE orders SET id = -id WHERE id = ${id - 2};` : ""} COMMIT;`,
    ),
  }),
};
