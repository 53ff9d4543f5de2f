import type { Log, StageTime } from "binlogscope";
import { useState } from "preact/hooks";
import { MICROS_PER_SECOND, formatBytes, formatDuration, formatSpeed, plural } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { Card } from "../ui/card";
import { entriesOf } from "../ui/fields";
import { Share } from "../ui/figures";
import { type Column, Table } from "../ui/table";

const STAGE_NAMES = {
  reading: "Reading the file",
  framing: "Framing events",
  checksums: "Checksums",
  inflating: "Inflating (estimated from a sample of events)",
  rows: "Parsing events and walking rows",
};

const profileQuery = new Query((log: Log, _: null) => log.profile());

function stageColumns(allSeconds: number): Column<StageTime & { name: string }>[] {
  return [
    { title: "Stage", kind: "wide", cell: (stage) => stage.name },
    { title: "Bytes", kind: "number", cell: (stage) => formatBytes(stage.bytes) },
    {
      title: "Speed",
      kind: "number",
      cell: (stage) => formatSpeed(stage.bytes, stage.seconds * MICROS_PER_SECOND),
    },
    { title: "Time", kind: "number", cell: (stage) => formatDuration(stage.seconds * MICROS_PER_SECOND) },
    {
      title: "Share of time",
      kind: "number",
      cell: (stage) => <Share part={stage.seconds} whole={allSeconds} />,
    },
  ];
}

function Stages() {
  return (
    <Answer to={useQuery(profileQuery, null)}>
      {(profile) => {
        const stages = entriesOf(STAGE_NAMES).map(([key, name]) => ({ name, ...profile[key] }));
        const allSeconds = stages.reduce((sum, stage) => sum + stage.seconds, 0);
        return (
          <>
            <Table
              label="Stages"
              columns={stageColumns(allSeconds)}
              rows={stages.filter((stage) => stage.bytes > 0)}
            />
            <p class="hint">
              {plural(profile.workers, "worker")}; peak wasm memory {formatBytes(profile.memory)} in all.
              Stages overlap, so their times can add up to more than the whole.
            </p>
          </>
        );
      }}
    </Answer>
  );
}

export function ProfileCard() {
  const { bytes, micros } = useOpened();
  const [open, setOpen] = useState(false);
  return (
    <Card title="Opening" source="measured">
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          Read {formatBytes(bytes)} in {formatDuration(micros)}, at{" "}
          <strong>{formatSpeed(bytes, micros)}</strong>. <span class="muted">Where the time went</span>
        </summary>
        {open && <Stages />}
      </details>
    </Card>
  );
}
