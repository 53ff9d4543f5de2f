import type { Trait, Transaction } from "binlogscope";
import { LABELS } from "../../engine/generated/registry";
import { tableName } from "../format/names";

export function Traits({ traits }: { traits: Trait[] }) {
  return (
    <>
      {traits.map((trait) => (
        <span key={trait} class="tag">
          {LABELS.Trait[trait]}
        </span>
      ))}
    </>
  );
}

const TABLES_NAMED = 3;

/** What a transaction is about, in a line: its statement, its changes or its largest tables, and its traits. */
export function Subject({ transaction }: { transaction: Transaction }) {
  const { tables, traits, statement, description } = transaction;
  const names = tables
    .toSorted((a, b) => b.bytes - a.bytes)
    .slice(0, TABLES_NAMED)
    .map(tableName);
  const more = tables.length > TABLES_NAMED ? ` and ${String(tables.length - TABLES_NAMED)} more` : "";
  const text = statement ?? description ?? names.join(", ") + more;
  return (
    <span class="subject">
      {text && <span title={text}>{text}</span>}
      <Traits traits={traits} />
      {text === "" && traits.length === 0 && <span class="muted">no changes</span>}
    </span>
  );
}
