import type { MySql } from "./harness/index.ts";

/** The server's prepared XA transactions, sorted, and spelled as `XA COMMIT` takes them. */
export async function preparedXids(server: MySql): Promise<string[]> {
  const session = await server.session();
  // An id can be any bytes, so the cells must not be decoded as text.
  const [rows] = await session.query({ sql: "XA RECOVER", typeCast: false, rowsAsArray: true });
  const xids = (rows as [Buffer, Buffer, Buffer, Buffer][]).map(([format, gtridLength, , data]) => {
    const split = Number(gtridLength.toString());
    return `X'${data.toString("hex", 0, split)}',X'${data.toString("hex", split)}',${format.toString()}`;
  });
  return xids.sort();
}
