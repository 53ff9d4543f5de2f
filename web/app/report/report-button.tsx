import { useState } from "preact/hooks";
import { useOpened } from "../opening/opened";
import { useTask } from "../query/use-task";
import { Dialog } from "../ui/dialog";
import { CheckField } from "../ui/fields";
import { Icon } from "../ui/icon";
import { ErrorNotice } from "../ui/notice";
import { saveReport } from "./save";

function ReportForm({ onDone }: { onDone: () => void }) {
  const opened = useOpened();
  const [statements, setStatements] = useState(false);
  const saving = useTask<void>();
  return (
    <div class="stack">
      <p>
        One HTML file to attach to an incident, with the findings, totals, charts and top lists under the
        present filter. It names files, tables, GTIDs and XA ids.
      </p>
      <CheckField
        label="Include the text of statements and keys, which can hold row values"
        value={statements}
        onChange={setStatements}
      />
      {saving.status === "failed" && <ErrorNotice error={saving.error} />}
      <div class="row dialog-actions">
        <button
          type="button"
          class="primary"
          disabled={saving.status === "running"}
          onClick={() => saving.start(() => saveReport(opened, { statements }).then(onDone))}
        >
          Save
        </button>
      </div>
    </div>
  );
}

export function ReportButton() {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => setAsking(true)}>
        <Icon name="file" /> Save a report
      </button>
      {asking && (
        <Dialog title="Save a report" onClose={() => setAsking(false)}>
          <ReportForm onDone={() => setAsking(false)} />
        </Dialog>
      )}
    </>
  );
}
