import type { Finding } from "binlogscope";
import { Fragment } from "preact";
import { Link } from "../address/link";
import { NO_FILTER } from "../filter/address";
import { useFilter } from "../filter/use-filter";
import { shortened } from "../format/names";
import { formatCount } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { workloadQuery } from "../query/workload";
import { TakeBackLink } from "../repair/link";
import { transactionName } from "../transactions/link";
import { PositionOf } from "../transactions/position-link";
import { Card } from "../ui/card";
import { Icon } from "../ui/icon";
import { Notice, Zoned, sentence } from "../ui/notice";

/** The one finding whose evidence quotes a statement. */
const QUOTES_STATEMENT: Finding["code"] = "dropOrTruncate";

const MAY_BE_MISTAKES: Finding["code"][] = ["massChange", "hugeTransaction"];
const ABOUT_WORKLOAD: Finding["code"][] = ["unchangedColumns", "hotRow"];

export function FindingNotice({ finding, statements }: { finding: Finding; statements: boolean }) {
  const { code, transactions, count, detail } = finding;
  return (
    <Notice severity={finding.severity} title={finding.title}>
      <p>
        {statements || code !== QUOTES_STATEMENT ? (
          <Zoned text={sentence(finding.evidence)} />
        ) : (
          finding.tables.length > 0 && `In ${finding.tables.join(", ")}.`
        )}{" "}
        <span class="muted">{sentence(finding.advice)}</span>
      </p>
      {statements && detail !== null && (
        <code class="finding-detail" title={shortened(detail)}>
          {shortened(detail)}
        </code>
      )}
      {transactions.length > 0 && (
        <p class="details">
          <span>At position</span>
          {transactions.map((id) => (
            <Fragment key={id}>
              <PositionOf id={id} />
              {MAY_BE_MISTAKES.includes(code) && <TakeBackLink mistake={id} label={transactionName(id)} />}
            </Fragment>
          ))}
          {count > transactions.length && <span>and {formatCount(count - transactions.length)} more</span>}
          {ABOUT_WORKLOAD.includes(code) && <Link to={{ view: "workload" }}>See the workload</Link>}
        </p>
      )}
    </Notice>
  );
}

/** What the filter keeps out of sight. The whole log's values may not have been read. */
function Hidden({ shown }: { shown: Finding[] }) {
  const { log, whole } = useOpened();
  const complete = workloadQuery.known(log, {})?.findings;
  const all = complete ?? whole.findings;
  const hidden = all.filter(({ code }) => !shown.some((finding) => finding.code === code));
  if (shown.length > 0 && hidden.length === 0) return null;
  const inLog = `${complete ? "" : "at least "}${formatCount(all.length)} in the log`;
  return (
    <p class="muted">
      <strong>
        {shown.length === 0 ? "None" : formatCount(shown.length)} under this filter
        {all.length > 0 && `; ${inLog}`}.
      </strong>{" "}
      {hidden.length > 0 && `Left out: ${hidden.map(({ title }) => title).join("; ")}. `}
      <Link to={NO_FILTER} class="more">
        Clear the filter
      </Link>
    </p>
  );
}

/** What can be taken back comes first. */
function ranked(findings: Finding[]): Finding[] {
  const leads = ({ code }: Finding) => code === "massChange";
  return findings.toSorted((a, b) => Number(leads(b)) - Number(leads(a)));
}

/** Shows the first pass's findings at once, and the workload's when it has read the values. */
export function Findings({ early, statements }: { early: Finding[]; statements: boolean }) {
  const filter = useFilter();
  const [asked, isFiltered] = [
    useQuery(workloadQuery, filter, { background: true }),
    Object.keys(filter).length > 0,
  ];
  const workload = asked.status === "done" ? asked.result : undefined;
  const findings = ranked(workload?.findings ?? early);
  if (!isFiltered && findings.length === 0 && workload?.unseen.length === 0) {
    return (
      <p class="all-clear">
        <Icon name="check" />
        <strong>No findings.</strong>
        <span class="muted">Every transaction and every row was looked at.</span>
      </p>
    );
  }
  return (
    <Card title="Findings" source="read">
      {findings.length > 0 && (
        <div class="notices findings">
          {findings.map((finding) => (
            <FindingNotice key={finding.code} finding={finding} statements={statements} />
          ))}
        </div>
      )}
      {isFiltered && <Hidden shown={findings} />}
      {workload ? (
        workload.unseen.length > 0 && (
          <p class="muted">
            {findings.length === 0 && !isFiltered && <strong>No findings in what was looked at. </strong>}
            {workload.unseen.join(" ")}
          </p>
        )
      ) : (
        <Answer to={{ ...asked, result: undefined }} label="Reading the values for further findings">
          {() => null}
        </Answer>
      )}
    </Card>
  );
}
