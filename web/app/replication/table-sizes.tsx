import type { ScannedTable, TableRows } from "binlogscope";
import type { Changes } from "../address/fragment";
import { navigate, useAddress } from "../address/navigation";
import { amount } from "../address/settings";
import { tableName } from "../format/names";
import { formatCount } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Fields, NumberField } from "../ui/fields";
import { Section } from "./model-card";

const NAME = "replication.tableRows";
const ROWS = amount(0, { min: 0, max: 1e12 });
const MOST_SHOWN = 6;

/** Sizes stay in the address for the next log, as those fitted to a replica are meant for its source's. */
export function useTableRows(): TableRows[] {
  const { tables } = useOpened().whole;
  return useAddress()
    .getAll(NAME)
    .flatMap((text) => {
      const [, table = "", rows] = /^(.+)=(\d{1,15})$/.exec(text) ?? [];
      return tables.some((known) => tableName(known) === table) ? [{ table, rows: Number(rows) }] : [];
    });
}

export function tableRowsChanges(sizes: TableRows[]): Changes {
  return { [NAME]: sizes.map(({ table, rows }) => `${table}=${String(rows)}`) };
}

export function TableSizes({ tables }: { tables: ScannedTable[] }) {
  const given = useTableRows();
  if (tables.length === 0) return null;
  const set = (table: string, rows: number) =>
    navigate(tableRowsChanges([...given.filter((other) => other.table !== table), { table, rows }]));
  return (
    <Section title="Tables that the replica has to scan">
      <Fields>
        {tables
          .toSorted((a, b) => b.scans - a.scans)
          .slice(0, MOST_SHOWN)
          .map(({ table, scans, rows }) => (
            <NumberField
              key={table}
              label={`Rows in ${table}`}
              unit={`${formatCount(scans)} scans`}
              range={ROWS}
              value={rows}
              onChange={(typed) => set(table, typed)}
            />
          ))}
      </Fields>
    </Section>
  );
}
