import type { Changes } from "../address/fragment";
import { useZone } from "../address/navigation";
import { freeText } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { ZONE_NAMES, spellZonedTime, typedTime } from "../format/time";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { useTask } from "../query/use-task";
import { TransactionLink } from "../transactions/link";
import { Card, Verdict } from "../ui/card";
import { CodeBlock, Copyable, GtidSet, Position } from "../ui/copy";
import { Fact, Facts, Time } from "../ui/figures";
import { Fault, Notices } from "../ui/notice";
import { AskForm } from "./ask-form";

const SETTINGS = { before: freeText("") };

const pointQuery = new Query((log, before: string) => log.restorePoint({ before }));

/** The changes that show how to restore up to just before a transaction. */
export function restoringBefore({ file, offset }: { file: string; offset: number }): Changes {
  return { view: "recovery", "recovery.before": `${file}:${String(offset)}`, transaction: null };
}

function RestorePoint({ before }: { before: string }) {
  return (
    <Answer to={useQuery(pointQuery, before)}>
      {(point) => (
        <>
          <Verdict>{point.answer}</Verdict>
          <Notices severity="warning" sentences={point.warnings} />
          <Facts>
            <Fact label="First one left out">
              <TransactionLink id={point.transaction} />, committed <Time value={point.time} />
            </Fact>
            <Fact label="Stop position">
              <Position offset={point.position} /> in {point.file}
            </Fact>
            <Fact label={point.warnings.length > 0 ? "The source's GTID set" : "GTID set there"}>
              <GtidSet set={point.gtidSet} />
            </Fact>
            <Fact label="To skip it, resume at">
              <Position offset={point.resumePosition} /> in {point.resumeFile}
            </Fact>
            {point.preparedXids.length > 0 && (
              <Fact label="XA left prepared">
                <Copyable text={point.preparedXids.join("\n")} what="XA ids" />
              </Fact>
            )}
          </Facts>
          <CodeBlock text={point.command} what="command" />
          {point.replicaStatement !== null && <CodeBlock text={point.replicaStatement} what="statement" />}
        </>
      )}
    </Answer>
  );
}

export function RestorePointCard() {
  const [{ before }, update] = useSettings("recovery", SETTINGS);
  const [{ log }, zone, asking] = [useOpened(), useZone(), useTask<void>()];
  // A local time gets its offset, so that the link means the same anywhere.
  const ask = async (text: string) => {
    const asUtc =
      zone === "utc" || /^[\d,]*$/.test(text) ? null : await log.parseTime(text).catch(() => null);
    update({ before: asUtc === null ? text : spellZonedTime(typedTime(text, asUtc, zone), zone) });
  };
  return (
    <Card title="Point-in-time recovery" source="read">
      <AskForm
        label="Stop just before"
        placeholder={`GTID, position, file:position or time (${ZONE_NAMES[zone]})`}
        action="Find"
        value={before}
        onSubmit={(text) => asking.start(() => ask(text))}
      />
      {asking.status === "failed" ? (
        <Fault error={asking.error} />
      ) : before === "" ? (
        <p class="muted">
          Name the first transaction to leave out, such as the DROP TABLE that should not have run.
        </p>
      ) : (
        <RestorePoint before={before} />
      )}
    </Card>
  );
}
