import type { GroupResult, GroupSettings, GroupSizeBin, ReplicationRequest, SyncScenario } from "binlogscope";
import { type Bar, Histogram } from "../charts/histogram";
import { useFilter } from "../filter/use-filter";
import { formatCount, formatDecimal, plural } from "../format/numbers";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { showTransaction } from "../transactions/link";
import { Card } from "../ui/card";
import { Fields } from "../ui/fields";
import { Stat, Stats } from "../ui/figures";
import { type Column, Table } from "../ui/table";
import { CostField, useCosts } from "./costs";
import { ModelCard, Section } from "./model-card";
import { TrendChart } from "./trend-chart";

const groupsQuery = new Query((log, request: ReplicationRequest<GroupSettings>, call) =>
  log.groupCommit(request, call),
);

const SCENARIO_COLUMNS: Column<SyncScenario>[] = [
  { title: "Commits", cell: ({ grouped }) => (grouped ? "In this log's groups" : "One at a time") },
  {
    title: "What is synced",
    kind: "wide",
    cell: ({ engineSynced }) =>
      engineSynced ? "Engine and binlog (internal XA)" : "The binlog alone, as the source of truth",
  },
  { title: "Syncs per transaction", kind: "number", cell: (row) => formatDecimal(row.syncsPerTransaction) },
  { title: "Most commits per second", kind: "number", cell: (row) => formatDecimal(row.commitsPerSecond) },
];

function barOf({ min, max, groups }: GroupSizeBin): Bar {
  const tick = min === max ? String(min) : `${String(min)}–${String(max)}`;
  return { tick, count: groups, description: `${plural(groups, "group")} of ${tick}`, flags: [] };
}

function Groups({ result }: { result: GroupResult }) {
  const { histogram, sizes } = result;
  return (
    <>
      <Stats>
        <Stat label="Commit groups">{formatCount(result.groups)}</Stat>
        <Stat label="Mean size">{formatDecimal(sizes.mean)}</Stat>
        <Stat label="Largest">{formatCount(sizes.max)}</Stat>
      </Stats>
      <div class="columns">
        <Section title="Groups by size">
          <Histogram
            label="Commit groups by size"
            bars={histogram.map(barOf)}
            caption="Groups by their number of transactions, on a log scale."
            onPick={(index) => showTransaction(histogram[index]?.transaction)}
          />
        </Section>
        <Section title="Size over time">
          <TrendChart
            label="Commit group size over time"
            unit="count"
            lines={[
              { label: "Largest", color: "grey", shape: "dots", trend: sizes },
              { label: "Mean", color: "blue", shape: "area", trend: sizes, value: "mean" },
            ]}
          />
        </Section>
      </div>
    </>
  );
}

export function GroupCommit() {
  const { fsyncMicros } = useCosts();
  const asked = useQuery(groupsQuery, { filter: useFilter(), settings: { fsyncMicros } });
  const known = asked.result?.result;
  const isEstimate = known !== undefined && known.groups > 0 && !known.exact;
  return (
    <>
      <ModelCard title="Group commit" source={isEstimate ? "estimated" : "read"} asked={asked}>
        {(result) => result.groups > 0 && <Groups result={result} />}
      </ModelCard>
      <Card title="The commit rate that syncs allow" source="modelled">
        <Fields>
          <CostField cost="fsyncMicros" />
        </Fields>
        {known && <Table label="Syncs and commit rates" columns={SCENARIO_COLUMNS} rows={known.scenarios} />}
      </Card>
    </>
  );
}
