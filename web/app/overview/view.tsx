import type { Summary } from "binlogscope";
import { useSettings } from "../address/use-settings";
import { NoMatch } from "../filter/no-match";
import { useFilter } from "../filter/use-filter";
import { Answer } from "../query/answer";
import { summaryQuery } from "../query/summary";
import { useQuery } from "../query/use-query";
import { Later } from "../ui/turns";
import { FilesCard } from "./files";
import { Findings } from "./findings";
import { Problems } from "./problems";
import { ProfileCard } from "./profile";
import { OVERVIEW_SETTINGS } from "./queries";
import { SizesCard } from "./sizes";
import { Steady } from "./steady";
import { ThroughputCard } from "./throughput";
import { BusiestTables, LargestTransactions, LongestTransactions } from "./top-lists";
import { Totals } from "./totals";

/** The part of the overview that is about the log, which a saved report repeats. */
export function Overview({ summary, statements }: { summary: Summary; statements: boolean }) {
  const [settings, update] = useSettings("overview", OVERVIEW_SETTINGS);
  return (
    <>
      <Problems />
      {summary.transactions === 0 ? (
        <NoMatch />
      ) : (
        <Later>
          <Steady>
            <Findings early={summary.findings} statements={statements} />
            <Totals summary={summary} />
          </Steady>
          <Later>
            <ThroughputCard
              measure={settings.throughput}
              onMeasure={(throughput) => update({ throughput })}
            />
            <SizesCard metric={settings.size} onMetric={(size) => update({ size })} />
            <Later>
              <div class="columns">
                <LargestTransactions metric={settings.size} />
                <LongestTransactions />
                <BusiestTables summary={summary} />
              </div>
            </Later>
          </Later>
        </Later>
      )}
      <Later>
        <FilesCard summary={summary} />
      </Later>
    </>
  );
}

export function OverviewView() {
  return (
    <Answer to={useQuery(summaryQuery, useFilter())}>
      {(summary) => (
        <>
          <Overview summary={summary} statements />
          <Later>
            <ProfileCard />
          </Later>
        </>
      )}
    </Answer>
  );
}
