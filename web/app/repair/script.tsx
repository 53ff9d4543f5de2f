import type { RepairPlan, RepairRequest } from "binlogscope";
import { useState } from "preact/hooks";
import { BOUNDS } from "../../engine/generated/registry";
import { amount } from "../address/settings";
import { SaveButton } from "../export/save-button";
import { plural } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Card } from "../ui/card";
import { CheckField, Fields, NumberField } from "../ui/fields";

const CHUNK_ROWS = amount(10_000, BOUNDS.repair.chunkRows);

export function ScriptCard({ plan, request }: { plan: RepairPlan; request: RepairRequest }) {
  const { log } = useOpened();
  const [chunked, setChunked] = useState(false);
  const [chunkRows, setChunkRows] = useState(CHUNK_ROWS.initial);
  const script: RepairRequest = { ...request, ...(chunked && { chunkRows }) };
  const filter = request.filter ?? {};
  return (
    <Card title="The script">
      <p>
        It changes {plural(plan.repairedRows, "row")}{" "}
        {chunked
          ? "in chunks, and stops at a chunk with a row that is not as the log left it. Run again, it goes on where it stopped."
          : "in one transaction. If a row is not as the log left it, nothing changes."}{" "}
        <span class="muted">Read it, then give it to the mysql client.</span>
      </p>
      <Fields>
        <CheckField label="Commit in chunks" value={chunked} onChange={setChunked} />
        {chunked && (
          <NumberField label="Rows in a chunk" range={CHUNK_ROWS} value={chunkRows} onChange={setChunkRows} />
        )}
      </Fields>
      <div class="row" key={JSON.stringify(script)}>
        <SaveButton
          primary
          suffix="repair.sql"
          filter={filter}
          content={(options) => log.repair(script, options)}
        >
          Download the repair
        </SaveButton>
        <SaveButton
          suffix="moved.sql"
          filter={filter}
          content={(options) => log.repair({ ...request, listMoved: true }, options)}
        >
          Download a read-only check for moved rows
        </SaveButton>
      </div>
    </Card>
  );
}
