import type { SortKey, Transaction } from "binlogscope";
import type { ComponentChildren } from "preact";
import { formatLoggedDuration, shortGtid } from "../format/names";
import { formatCount } from "../format/numbers";
import { ZONE_NAMES, type Zone, spellTime, wallClock } from "../format/time";
import type { Opened } from "../opening/opened";
import { Bytes } from "../ui/figures";
import { transactionName } from "./link";
import { Subject } from "./subject";

export interface ListColumn {
  /** Also its class in the style sheet, which hides the lesser columns of a narrow list. */
  name: string;
  title: string;
  sort?: SortKey;
  cell: (transaction: Transaction) => ComponentChildren;
}

/** Columns that would say the same in every row are left out. */
export function listColumns({ whole }: Opened, zone: Zone): ListColumn[] {
  const oneDay = wallClock(whole.startTime ?? 0, zone).date === wallClock(whole.endTime ?? 0, zone).date;
  const columns: (ListColumn | false)[] = [
    { name: "id", title: "No.", cell: ({ id }) => transactionName(id) },
    whole.files.length > 1 && {
      name: "file",
      title: "File",
      cell: ({ file }) => <span title={file}>{file}</span>,
    },
    { name: "position", title: "Position", sort: "position", cell: ({ offset }) => <code>{offset}</code> },
    {
      name: oneDay ? "time" : "date-time",
      title: `Time (${ZONE_NAMES[zone]})`,
      sort: "time",
      cell: ({ time }) => (
        <span title={spellTime(time, zone)}>{spellTime(time, zone).slice(oneDay ? 11 : 0, 23)}</span>
      ),
    },
    whole.gtidSet !== "" && {
      name: "gtid",
      title: "GTID",
      cell: ({ gtid }) => gtid && <code title={gtid}>{shortGtid(gtid)}</code>,
    },
    { name: "connection", title: "Connection", cell: ({ threadId }) => threadId },
    { name: "changes", title: "Changes", cell: (transaction) => <Subject transaction={transaction} /> },
    { name: "rows", title: "Rows", sort: "rows", cell: ({ rows }) => formatCount(rows) },
    { name: "bytes", title: "Size", sort: "bytes", cell: ({ bytes }) => <Bytes value={bytes} /> },
    whole.compression.transactions > 0 && {
      name: "inflated",
      title: "Inflated",
      sort: "uncompressedBytes",
      cell: ({ uncompressedBytes }) => <Bytes value={uncompressedBytes} />,
    },
    {
      name: "duration",
      title: "Duration",
      sort: "duration",
      cell: ({ durationMicros }) => formatLoggedDuration(durationMicros),
    },
  ];
  return columns.filter((column) => column !== false);
}
