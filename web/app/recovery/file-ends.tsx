import type { FileEnd, FileEnding, FileEnds } from "binlogscope";
import { LABELS } from "../../engine/generated/registry";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { Card, Verdict } from "../ui/card";
import { Copyable, Position } from "../ui/copy";
import { Bytes } from "../ui/figures";
import { type Column, PagedTable } from "../ui/table";

const endsQuery = new Query<null, FileEnds>((log) => log.fileEnds());

const TONES: Record<FileEnding, string> = {
  rotated: "good",
  stopped: "good",
  inUse: "warning",
  unmarked: "warning",
};

function Tail({ file }: { file: FileEnd }) {
  if (file.tailBytes === 0) return <span class="muted">none</span>;
  return (
    <span class="row">
      <span class="tag critical">
        <Bytes value={file.tailBytes} />
      </span>
      {file.tailGtid !== null && <Copyable text={file.tailGtid} what="GTID" />}
    </span>
  );
}

const COLUMNS: Column<FileEnd>[] = [
  { title: "File", kind: "wide", cell: (file) => file.file },
  {
    title: "State",
    cell: ({ ending }) => <span class={`tag ${TONES[ending]}`}>{LABELS.FileEnding[ending]}</span>,
  },
  { title: "Size", kind: "number", cell: (file) => <Bytes value={file.bytes} /> },
  { title: "Last valid position", kind: "number", cell: (file) => <Position offset={file.validPosition} /> },
  { title: "Unfinished tail", cell: (file) => <Tail file={file} /> },
];

export function FileEndsCard() {
  return (
    <Card title="Where the log ends" source="read">
      <Answer to={useQuery(endsQuery, null)}>
        {({ answer, files }) => (
          <>
            <Verdict>{answer}</Verdict>
            <PagedTable
              label="File ends, newest first"
              what="files"
              columns={COLUMNS}
              rows={files.toReversed()}
              size={5}
            />
          </>
        )}
      </Answer>
    </Card>
  );
}
