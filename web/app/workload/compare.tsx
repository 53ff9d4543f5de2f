import type { Activity, Figures, Growth } from "binlogscope";
import { useLayoutEffect } from "preact/hooks";
import { useFilter } from "../filter/use-filter";
import { tableName } from "../format/names";
import { formatBytes } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Working } from "../query/answer";
import { useTask } from "../query/use-task";
import { Card, Verdict } from "../ui/card";
import { FileButton } from "../ui/file-button";
import { ErrorNotice } from "../ui/notice";
import { type Column, PagedTable } from "../ui/table";
import { type Compared, compareWithFiles, compareWithStretch, otherStretch } from "./baseline";

const PAGE = 6;

function amount({ bytes, bytesPerSecond }: Figures): string {
  return bytesPerSecond === null ? formatBytes(bytes) : `${formatBytes(Math.round(bytesPerSecond))}/s`;
}

function GrowthTable({ title, rows }: { title: string; rows: Growth[] }) {
  const columns: Column<Growth>[] = [
    {
      title,
      kind: "wide",
      cell: (row) => (row.schema ? tableName(row) : <span title={row.name}>{row.name}</span>),
    },
    {
      title: "Baseline",
      kind: "number",
      cell: ({ before, isNew }) => (isNew ? <span class="tag">new</span> : amount(before)),
    },
    { title: "Here", kind: "number", cell: ({ after }) => amount(after) },
  ];
  const what = `${title.toLowerCase()}s`;
  if (rows.length === 0) return null;
  return (
    <PagedTable
      label={`Growth of ${what}`}
      what={`compared ${what}`}
      size={PAGE}
      rows={rows}
      columns={columns}
    />
  );
}

function Result({ compared: { name, isDamaged, comparison } }: { compared: Compared }) {
  return (
    <>
      <Verdict>{comparison.answer}</Verdict>
      <p class="muted">
        The baseline is {name}
        {isDamaged && ", as far as it could be read"}. {comparison.basis}
      </p>
      <GrowthTable title="Table" rows={comparison.growth} />
      <GrowthTable title="Statement" rows={comparison.statementGrowth} />
      <GrowthTable title="Operation" rows={comparison.operationGrowth} />
      <GrowthTable title="Transaction size" rows={comparison.sizeGrowth} />
    </>
  );
}

/** A chosen time is compared at once with the rest of the log. Files that are dropped here are a baseline. */
export function CompareCard({ activity }: { activity: Activity }) {
  const [{ log, whole }, filter, task] = [useOpened(), useFilter(), useTask<Compared>()];
  const compareWith = (files: File[]) =>
    task.start((call) => compareWithFiles(log, filter, activity, files, call));
  useLayoutEffect(() => {
    const stretch = otherStretch(filter, whole);
    if (stretch) task.start((call) => compareWithStretch(log, filter, activity, stretch, call));
  }, []);
  const onDrop = (event: DragEvent) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    compareWith(files);
  };
  return (
    <div onDrop={onDrop}>
      <Card
        title="What is different"
        source="read"
        actions={<FileButton onPick={(file) => compareWith([file])}>Choose a baseline</FileButton>}
      >
        {task.status === "running" && (
          <Working label="Reading the baseline" progress={task.progress} onCancel={task.cancel} />
        )}
        {task.status === "failed" && <ErrorNotice error={task.error} />}
        {task.status === "done" && task.result && <Result compared={task.result} />}
        {(task.status === "idle" || task.status === "cancelled") && (
          <p class="muted">Drop logs from a good day on this card, or drag across a burst in the overview.</p>
        )}
      </Card>
    </div>
  );
}
