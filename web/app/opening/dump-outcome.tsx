import { useStore } from "../address/store";
import { IconButton } from "../ui/icon";
import { ErrorNotice, Notice } from "../ui/notice";
import { dumpOutcome } from "./session";

export function DumpOutcome() {
  const outcome = useStore(dumpOutcome);
  if (!outcome) return null;
  const time = outcome.schemaTime ? `, as from ${outcome.schemaTime} the log` : "";
  return (
    <section class="toast" aria-label="Schema dump">
      {outcome.error === undefined ? (
        <div class="boxed" role="status">
          <Notice severity="info" title={`Using the table definitions in ${outcome.title}${time}.`} />
        </div>
      ) : (
        <ErrorNotice error={outcome.error} />
      )}
      <IconButton icon="close" label="Dismiss" onClick={() => dumpOutcome.set(null)} />
    </section>
  );
}
