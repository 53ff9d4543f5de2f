import type { CdcLine, CdcReader, CdcRequest, CdcResult, HazardEffect } from "binlogscope";
import { LABELS } from "../../engine/generated/registry";
import { choice } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { useFilter } from "../filter/use-filter";
import { formatCount } from "../format/numbers";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { ModelCard } from "../replication/model-card";
import { PositionOf } from "../transactions/position-link";
import { Segmented } from "../ui/fields";
import { Bytes, Stat, Stats } from "../ui/figures";
import { Notice, type Severity } from "../ui/notice";

const SETTINGS = { reader: choice<CdcReader>(LABELS.CdcReader, "debezium") };

const SEVERITIES: Record<HazardEffect, Severity> = {
  stops: "critical",
  skips: "critical",
  sendsUncommitted: "critical",
  surprises: "warning",
  takesMemory: "info",
};

const cdcQuery = new Query((log, request: CdcRequest, call) => log.cdc(request, call));

function Check({ system }: { system: string | null }) {
  if (system === null) return <span class="tag warning">Not checked against the real system</span>;
  return <span class="tag">Checked with {system}</span>;
}

function Line({
  line: { effect, title, outcome, setting, count, transactions, checkedWith },
}: {
  line: CdcLine;
}) {
  return (
    <Notice severity={SEVERITIES[effect]} title={`${LABELS.HazardEffect[effect]}: ${title}`}>
      <p>
        {outcome} <span class="muted">{setting}</span>
      </p>
      <p class="details">
        <span>At position</span>
        {transactions.map((id) => (
          <PositionOf key={id} id={id} />
        ))}
        {count > transactions.length && <span>and {formatCount(count - transactions.length)} more</span>}
        <Check system={checkedWith} />
      </p>
    </Notice>
  );
}

function Result({ result: { lines, traffic, trafficCheckedWith } }: { result: CdcResult }) {
  return (
    <>
      <div class="notices findings">
        {lines.map((line) => (
          <Line key={line.code} line={line} />
        ))}
      </div>
      <Stats>
        <Stat label="Messages">{formatCount(traffic.messages)}</Stat>
        <Stat label="Their size">
          <Bytes value={traffic.bytes} />
        </Stat>
        {traffic.bytesWithoutSchemas < traffic.bytes && (
          <Stat label="With schemas.enable=false">
            <Bytes value={traffic.bytesWithoutSchemas} />
          </Stat>
        )}
        <Stat label="The largest">
          <Bytes value={traffic.largestMessageBytes} />
        </Stat>
      </Stats>
      <p>
        <Check system={trafficCheckedWith} />
      </p>
    </>
  );
}

export function CdcView() {
  const [{ reader }, update] = useSettings("cdc", SETTINGS);
  const asked = useQuery(cdcQuery, { filter: useFilter(), reader });
  const fields = (
    <Segmented
      label="Reader"
      names={LABELS.CdcReader}
      value={reader}
      onChange={(reader) => update({ reader })}
    />
  );
  return (
    <ModelCard title="Will a CDC pipeline survive this log?" fields={fields} asked={asked}>
      {(result) => <Result result={result} />}
    </ModelCard>
  );
}
