import type { FileSummary, Summary } from "binlogscope";
import { formatCount } from "../format/numbers";
import { Card } from "../ui/card";
import { GtidSet } from "../ui/copy";
import { Bytes, Fact, Facts } from "../ui/figures";
import { type Column, PagedTable } from "../ui/table";

function notesOn(file: FileSummary): string {
  const notes = [
    file.checksums ? "CRC32 verified" : "no checksums",
    file.relay && "relay log",
    file.inUse && "not closed",
    file.encrypted && "encrypted",
    file.wrapper && `in ${file.wrapper}`,
    file.archive && `from ${file.archive}`,
  ];
  return notes.filter(Boolean).join(", ");
}

const FILE_COLUMNS: Column<FileSummary>[] = [
  { title: "File", cell: (file) => file.name },
  { title: "Server version", cell: (file) => file.serverVersion ?? "unknown" },
  { title: "Server id", cell: (file) => String(file.serverId ?? "unknown") },
  { title: "Notes", kind: "wide", cell: notesOn },
  { title: "Transactions", kind: "number", cell: (file) => formatCount(file.transactions) },
  { title: "Size, unwrapped", kind: "number", cell: (file) => <Bytes value={file.bytes} /> },
];

export function FilesCard({ summary }: { summary: Summary }) {
  const eventTypes = summary.eventTypes.toSorted((a, b) => b.count - a.count);
  return (
    <Card title="Files" source="read">
      <PagedTable label="Files" what="files" columns={FILE_COLUMNS} rows={summary.files} size={10} />
      <Facts>
        <Fact label="GTID set">
          <GtidSet set={summary.gtidSet} />
        </Fact>
        <Fact label="GTIDs before">
          <GtidSet set={summary.files[0]?.previousGtids ?? ""} />
        </Fact>
        <Fact label="Events">
          <span class="row">
            {eventTypes.map(({ code, name, count }) => (
              <span key={code} class="tag">
                {name} <strong>{formatCount(count)}</strong>
              </span>
            ))}
          </span>
        </Fact>
      </Facts>
    </Card>
  );
}
