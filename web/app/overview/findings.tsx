import type { Finding } from "binlogscope";
import { Fragment } from "preact";
import { Link } from "../address/link";
import { useFilter } from "../filter/use-filter";
import { formatCount } from "../format/numbers";
import { Answer } from "../query/answer";
import { useQuery } from "../query/use-query";
import { workloadQuery } from "../query/workload";
import { TakeBackLink } from "../repair/link";
import { transactionName } from "../transactions/link";
import { PositionOf } from "../transactions/position-link";
import { Card } from "../ui/card";
import { Icon } from "../ui/icon";
import { Notice, sentence } from "../ui/notice";

/** The one finding whose evidence quotes a statement. */
const QUOTES_STATEMENT: Finding["code"] = "dropOrTruncate";

const MAY_BE_MISTAKES: Finding["code"][] = ["massChange", "hugeTransaction"];
const ABOUT_WORKLOAD: Finding["code"][] = ["unchangedColumns", "hotRow"];

function FindingNotice({ finding, statements }: { finding: Finding; statements: boolean }) {
  const { code, transactions, count, detail } = finding;
  return (
    <Notice severity={finding.severity} title={finding.title}>
      <p>
        {(statements || code !== QUOTES_STATEMENT) && sentence(finding.evidence)}{" "}
        <span class="muted">{sentence(finding.advice)}</span>
      </p>
      {statements && detail !== null && (
        <code class="finding-detail" title={detail}>
          {detail}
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

/** Shows the first pass's findings at once, and the workload's when it has read the values. */
export function Findings({ early, statements }: { early: Finding[]; statements: boolean }) {
  const asked = useQuery(workloadQuery, useFilter());
  const workload = asked.status === "done" ? asked.result : undefined;
  const findings = workload?.findings ?? early;
  if (findings.length === 0 && workload?.unseen.length === 0) {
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
      {workload ? (
        workload.unseen.length > 0 && (
          <p class="muted">
            {findings.length === 0 && <strong>No findings in what was looked at. </strong>}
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
