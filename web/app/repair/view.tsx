import type { RepairPlan, RepairRequest } from "binlogscope";
import type { ComponentChildren } from "preact";
import { readWhole } from "../address/fragment";
import { Link } from "../address/link";
import { useAddress } from "../address/navigation";
import { useStore } from "../address/store";
import { useFilter } from "../filter/use-filter";
import { formatCount } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { FindingNotice } from "../overview/findings";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { filterOf, queryOf, sought } from "../rows/search-state";
import { TransactionLink } from "../transactions/link";
import { Card } from "../ui/card";
import { CodeBlock } from "../ui/copy";
import { Stat, Stats } from "../ui/figures";
import { Empty, Notice, Zoned } from "../ui/notice";
import { useChoices } from "./choices";
import { Groups } from "./groups";
import { planQuery } from "./query";
import { ScriptCard } from "./script";
import { TableCard } from "./tables";

function Limits({ plan: { warnings, seen } }: { plan: RepairPlan }) {
  return (
    <Card title="What this repair cannot know">
      <div class="notices">
        {warnings.map((warning) => (
          <Notice key={warning} severity="warning" title={<span class="plain">{warning}</span>} />
        ))}
        <Notice
          severity="info"
          title={
            <span class="plain">
              <Zoned text={seen.sentence} />
            </span>
          }
        >
          <p class="muted">To fetch the newer logs:</p>
          <CodeBlock text={seen.fetchCommand} what="command" />
        </Notice>
      </div>
    </Card>
  );
}

function Plan({ mistake, children }: { mistake: RepairRequest; children: ComponentChildren }) {
  const choices = useChoices(mistake);
  const asked = useQuery(planQuery, choices.request);
  return (
    <>
      <p class="row">
        <span>{children} All else in the log is good work, and stays.</span>
        {choices.clear && (
          <button type="button" class="quiet" onClick={choices.clear}>
            Clear the choices
          </button>
        )}
      </p>
      <Answer to={asked} label="Following the rows">
        {(plan) => (
          <>
            <Stats>
              <Stat label="Transactions of the mistake">{formatCount(plan.transactions)}</Stat>
              <Stat label="Rows that it changed">{formatCount(plan.rows)}</Stat>
              <Stat label="Later changes to them">{formatCount(plan.laterChanges)}</Stat>
              <Stat label="Rows to repair">{formatCount(plan.repairedRows)}</Stat>
            </Stats>
            <Limits plan={plan} />
            {plan.tables.map((table, place) => (
              <TableCard key={place} table={table} choices={choices} />
            ))}
            {plan.groups.length > 0 && <Groups plan={plan} choices={choices} />}
            {asked.status === "done" && <ScriptCard plan={plan} request={choices.request} />}
          </>
        )}
      </Answer>
    </>
  );
}

function Suspects() {
  const suspects = useOpened().whole.findings.filter(({ code }) => code === "massChange");
  if (suspects.length === 0) return null;
  return (
    <Card title="This may be the mistake" source="read">
      {suspects.map((finding) => (
        <FindingNotice key={finding.code} finding={finding} statements />
      ))}
    </Card>
  );
}

export function RepairView() {
  const [address, filter, last] = [useAddress(), useFilter(), useStore(sought)];
  const transaction = readWhole(address, "mistake");
  const isFiltered = Object.keys(filter).length > 0;
  if (transaction !== undefined) {
    return (
      <Plan mistake={{ filter: { transaction } }}>
        The mistake is transaction <TransactionLink id={transaction} />
        {isFiltered ? (
          <>
            , and not <Link to={{ mistake: null }}>what the filter chooses</Link>.
          </>
        ) : (
          "."
        )}
      </Plan>
    );
  }
  // A link does not carry the search. Without it, the filter alone would choose a larger mistake.
  if (address.get("mistake") === "search" && last) {
    return (
      <Plan mistake={{ filter: filterOf(last, filter), ...queryOf(last) }}>
        The mistake is every change that matches <Link to={{ view: "rows" }}>the search</Link>.
      </Plan>
    );
  }
  if (isFiltered && !address.has("mistake")) {
    return <Plan mistake={{ filter }}>The mistake is every row change that passes the filter.</Plan>;
  }
  return (
    <>
      <Suspects />
      <Empty>
        Choose the mistake with “Take this back” at a finding, a transaction, a search or the filter. A repair
        takes it out of the tables, and keeps all that happened since.
      </Empty>
    </>
  );
}
