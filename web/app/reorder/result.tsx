import type { ReorderRecording, ReorderReport, Spiller } from "binlogscope";
import { useMemo } from "preact/hooks";
import { readWhole } from "../address/fragment";
import { navigate, useAddress, useZone } from "../address/navigation";
import { Chart } from "../charts/chart";
import { formatCount, formatShare, plural } from "../format/numbers";
import { showTransaction } from "../transactions/link";
import { Subject } from "../transactions/subject";
import { Assumptions, Card, Verdict } from "../ui/card";
import { Bytes, Stat, Stats } from "../ui/figures";
import { Empty } from "../ui/notice";
import { type Column, PagedTable } from "../ui/table";
import { EvictionsCard } from "./evictions";
import { memorySpec } from "./memory-spec";
import { Txn, txnName } from "./naming";
import type { Run, Workload } from "./runs";

function Counters({ report }: { report: ReorderReport }) {
  const kind = report.streaming ? "stream" : "spill";
  const verb = report.streaming ? "Streamed" : "Spilled";
  return (
    <Stats>
      <Stat label={`${verb} bytes`} note={<code>{kind}_bytes</code>}>
        <Bytes value={report[`${kind}Bytes`]} />
      </Stat>
      <Stat label={`${verb} transactions`} note={<code>{kind}_txns</code>}>
        {formatCount(report[`${kind}Txns`])}
      </Stat>
      <Stat label={`Times ${verb.toLowerCase()}`} note={<code>{kind}_count</code>}>
        {formatCount(report[`${kind}Count`])}
      </Stat>
      <Stat label="Decoded transactions" note={<code>total_txns</code>}>
        {formatCount(report.totalTxns)}
      </Stat>
      <Stat label="Decoded bytes" note={<code>total_bytes</code>}>
        <Bytes value={report.totalBytes} />
      </Stat>
      <Stat label="Peak memory" note={`${formatShare(report.peakMemory, report.memory)} of the limit`}>
        <Bytes value={report.peakMemory} />
      </Stat>
    </Stats>
  );
}

interface RecordedProps {
  workload: Workload;
  report: ReorderReport;
  recording: ReorderRecording;
}

function MemoryChart({
  workload,
  report,
  recording,
  current,
  onEviction,
}: RecordedProps & { current: number; onEviction: (eviction: number) => void }) {
  const zone = useZone();
  const { samples, changesPerSample } = recording;
  const evictionsBefore = useMemo(() => {
    let sum = 0;
    return samples.map((sample) => (sum += sample.evictions) - sample.evictions);
  }, [samples]);
  const shownIn = evictionsBefore.findLastIndex(
    (before, index) => before <= current && samples[index]?.evictions,
  );
  const spec = useMemo(() => {
    const plain = memorySpec(report, recording, (txn) => txnName(workload, txn), zone);
    if (shownIn >= 0)
      plain.rules?.push({ axis: "x", at: (shownIn + 0.5) * changesPerSample, label: "", color: "grey" });
    return plain;
  }, [report, zone, shownIn]);
  const onPick = (index: number) => {
    const sample = samples[index];
    if (sample?.evictions) onEviction(evictionsBefore[index] ?? 0);
    else if (workload.kind === "log") showTransaction(sample?.largest[0]?.txn);
  };
  const hint =
    workload.kind === "log"
      ? "Click for the eviction there, or else the largest transaction."
      : "Click for the eviction there.";
  return <Chart label="Memory in the buffer over time" spec={spec} hint={hint} onPick={onPick} />;
}

function SpillersCard({ workload, report, recording }: RecordedProps) {
  const subject = ({ txn }: Spiller) => {
    const transaction = report.transactions.find(({ id }) => id === txn);
    return transaction && <Subject transaction={transaction} />;
  };
  const columns: Column<Spiller>[] = [
    { title: "Transaction", cell: ({ txn }) => <Txn workload={workload} txn={txn} /> },
    { title: "Changes", kind: "wide", cell: subject },
    { title: "Cost in the buffer", kind: "number", cell: ({ bytes }) => <Bytes value={bytes} /> },
    {
      title: "Times",
      kind: "number",
      cell: (spiller) => formatCount(spiller.spillCount + spiller.streamCount),
    },
    {
      title: report.streaming ? "Streamed" : "Spilled",
      kind: "number",
      cell: (spiller) => <Bytes value={spiller.spillBytes + spiller.streamBytes} />,
    },
  ];
  const title = `Transactions that ${report.streaming ? "stream" : "spill"} most`;
  return (
    <Card title={title} source="modelled">
      <PagedTable label={title} what="transactions" columns={columns} rows={recording.spillers} size={10} />
    </Card>
  );
}

export function Result({ run, report }: { run: Run; report: ReorderReport }) {
  const wanted = readWhole(useAddress(), "reorder.eviction") ?? 0;
  const onMove = (eviction: number) => navigate({ "reorder.eviction": eviction || null }, { replace: true });
  const { recording } = report;
  if (!recording || report.changes === 0) return <Empty>{report.answer}</Empty>;
  const evictions = report.evictions + report.commitEvictions;
  const current = wanted < evictions ? wanted : 0;
  const recorded = { workload: run.workload, report, recording };
  return (
    <>
      <Card
        title="Memory over time"
        source="modelled"
        actions={
          <span class="hint">
            {plural(report.evictions, "eviction")} at the limit and {formatCount(report.commitEvictions)} at
            commit, {plural(report.entriesVisited, "entry", "entries")} visited
          </span>
        }
      >
        <Verdict>{report.answer}</Verdict>
        <Counters report={report} />
        <MemoryChart {...recorded} current={current} onEviction={onMove} />
        <Assumptions items={report.assumptions} />
      </Card>
      {evictions > 0 && (
        <>
          <EvictionsCard run={run} total={evictions} current={current} onMove={onMove} />
          {run.workload.kind !== "scenario" && <SpillersCard {...recorded} />}
        </>
      )}
    </>
  );
}
