import { useZone } from "../address/navigation";
import { chipsOf } from "../filter/chips";
import { useFilter } from "../filter/use-filter";
import { formatTime } from "../format/time";
import { describeFiles } from "../opening/files";
import { useOpened } from "../opening/opened";
import { Overview } from "../overview/view";
import { Answer } from "../query/answer";
import { summaryQuery } from "../query/summary";
import { useQuery } from "../query/use-query";
import { DdlCard } from "../tables/ddl";

export interface ReportOptions {
  statements: boolean;
}

export function Report({ statements }: ReportOptions) {
  const { whole } = useOpened();
  const zone = useZone();
  const filter = useFilter();
  const chips = chipsOf(
    statements ? filter : { ...filter, statement: filter.statement && "(left out)" },
    zone,
  );
  return (
    <>
      <header>
        <h1>{describeFiles(whole.files)}</h1>
        <p class="muted">
          Saved by binlogscope on {formatTime(Date.now() * 1000, zone)}.{" "}
          {statements
            ? "It holds the text of statements, and values that findings name."
            : "It holds no row values or statement text."}
        </p>
        {chips.length > 0 && <p>Filter: {chips.map(({ label, text }) => `${label} ${text}`).join("; ")}</p>}
      </header>
      <Answer to={useQuery(summaryQuery, filter)}>
        {(summary) => <Overview summary={summary} statements={statements} />}
      </Answer>
      {statements && <DdlCard filter={filter} />}
    </>
  );
}
