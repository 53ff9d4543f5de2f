import type { SchemaFit } from "binlogscope";
import { useStore } from "../address/store";
import { plural } from "../format/numbers";
import { IconButton } from "../ui/icon";
import { ErrorNotice, Notice } from "../ui/notice";
import { addDumps } from "./adding";
import { outcome } from "./state";

function DumpFit({ title, fit: { tables, dumped, answer, matches } }: { title: string; fit: SchemaFit }) {
  const isUseless = dumped === 0 && tables > 0;
  return (
    <Notice
      severity={isUseless ? "warning" : "info"}
      title={
        isUseless ? `None of this log's tables is in ${title}.` : `Using the table definitions in ${title}.`
      }
    >
      {!isUseless && dumped < tables && <p>{answer}</p>}
      {matches.map(({ from, to, tables }) => (
        <p key={from + to}>
          Its database {from} has {plural(tables, "table")} named as in the log's {to}.{" "}
          <button type="button" onClick={() => void addDumps([], { mapping: [from, to] })}>
            Take {from} as {to}
          </button>
        </p>
      ))}
    </Notice>
  );
}

export function Outcome() {
  const last = useStore(outcome);
  if (!last) return null;
  const { title, fit, error } = last;
  return (
    <section class="toast" aria-label="Added files">
      {error === undefined ? (
        <div class="boxed" role="status">
          {fit ? <DumpFit title={title} fit={fit} /> : <Notice severity="info" title={title} />}
        </div>
      ) : (
        <ErrorNotice error={error} lead={title} />
      )}
      <IconButton icon="close" label="Dismiss" onClick={() => outcome.set(null)} />
    </section>
  );
}
