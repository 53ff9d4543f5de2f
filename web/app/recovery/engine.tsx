import type { Replay } from "binlogscope";
import { Link } from "../address/link";
import { freeText } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { ExportButton } from "../export/export-button";
import { filterChanges } from "../filter/address";
import { formatBytes, plural } from "../format/numbers";
import { Answer } from "../query/answer";
import { Query } from "../query/query";
import { useQuery } from "../query/use-query";
import { Card, Verdict } from "../ui/card";
import { GtidSet } from "../ui/copy";
import { Fact, Facts } from "../ui/figures";
import { AskForm } from "./ask-form";

const SETTINGS = { executed: freeText("") };

const comparisonQuery = new Query((log, executed: string) => log.compareEngine({ executed }));

function ReplayFacts({ replay }: { replay: Replay }) {
  const filter = { includeGtids: replay.gtids };
  return (
    <>
      <Fact label="To replay">
        <Link to={{ ...filterChanges(filter), view: "transactions", transaction: null }}>
          {plural(replay.transactions, "transaction")}
        </Link>
        , {plural(replay.rows, "row")}, {formatBytes(replay.bytes)}
      </Fact>
      <Fact label="Their GTIDs">
        <GtidSet set={replay.gtids} />
      </Fact>
    </>
  );
}

function Comparison({ executed }: { executed: string }) {
  return (
    <Answer to={useQuery(comparisonQuery, executed)}>
      {({ answer, replay, notInTheseFiles, unreadable, onlyInEngine }) => (
        <>
          <Verdict>{answer}</Verdict>
          <Facts>
            {notInTheseFiles !== "" && (
              <Fact label="Needed from other files">
                <GtidSet set={notInTheseFiles} />
              </Fact>
            )}
            {unreadable !== "" && (
              <Fact label="Needed but damaged">
                <GtidSet set={unreadable} />
              </Fact>
            )}
            {onlyInEngine !== "" && (
              <Fact label="Only in the engine">
                <GtidSet set={onlyInEngine} />
              </Fact>
            )}
            {replay.transactions > 0 && <ReplayFacts replay={replay} />}
          </Facts>
          {replay.transactions > 0 && (
            <div class="row">
              <ExportButton
                title="Export what must be replayed"
                filter={{ includeGtids: replay.gtids }}
                format="binlog"
              >
                Export as a slice
              </ExportButton>
            </div>
          )}
        </>
      )}
    </Answer>
  );
}

export function EngineCard() {
  const [{ executed }, update] = useSettings("recovery", SETTINGS);
  return (
    <Card title="What must be replayed" source="read">
      <AskForm
        label="The engine's executed GTID set"
        placeholder="uuid:1-4812 or 0-1-4812"
        action="Compare"
        value={executed}
        onSubmit={(text) => update({ executed: text })}
      />
      {executed === "" ? (
        <p class="muted">
          Paste <code>@@gtid_executed</code> from MySQL, or <code>@@gtid_current_pos</code> from MariaDB. It
          is compared with the whole log, whatever the filter.
        </p>
      ) : (
        <Comparison executed={executed} />
      )}
    </Card>
  );
}
