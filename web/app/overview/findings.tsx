import type { Finding, Problem } from "binlogscope";
import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { formatBytes, formatCount } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { TakeBackLink } from "../repair/link";
import { transactionName } from "../transactions/link";
import { PositionOf } from "../transactions/position-link";
import { Card } from "../ui/card";
import { Position } from "../ui/copy";
import { Icon } from "../ui/icon";
import { Notice, Remedy, type Severity, Whereabouts, sentence } from "../ui/notice";

const PROBLEMS_AT_FIRST = 3;
const MORE_PROBLEMS = 50;

function ProblemNotice({ problem, severity }: { problem: Problem; severity: Severity }) {
  const { code, file, offset, startOffset, endOffset } = problem;
  return (
    <Notice severity={severity} title={sentence(problem.message)}>
      <Remedy of={problem} />
      <Whereabouts code={code} file={file} offset={offset > 0 ? offset : null}>
        {startOffset !== null && endOffset !== null && (
          <span>
            skipped {formatBytes(endOffset - startOffset)}, from <Position offset={startOffset} /> to{" "}
            <Position offset={endOffset} />
          </span>
        )}
      </Whereabouts>
    </Notice>
  );
}

function ProblemList({ problems, severity }: { problems: Problem[]; severity: Severity }) {
  const [shown, setShown] = useState(PROBLEMS_AT_FIRST);
  return (
    <div class="notices">
      {problems.slice(0, shown).map((problem, index) => (
        <ProblemNotice key={index} problem={problem} severity={severity} />
      ))}
      {problems.length > shown && (
        <p class="row">
          <span class="muted">And {formatCount(problems.length - shown)} more.</span>
          <button type="button" onClick={() => setShown(shown + MORE_PROBLEMS)}>
            Show more
          </button>
        </p>
      )}
    </div>
  );
}

export function Problems() {
  const { problems, notices, partial } = useOpened().whole;
  return (
    <>
      {problems.length > 0 && (
        <Card title={partial ? "Part of this log could not be read" : "Problems"} source="read">
          <ProblemList problems={problems} severity="critical" />
        </Card>
      )}
      {notices.length > 0 && (
        <Card title="About these files" source="read">
          <ProblemList problems={notices} severity="info" />
        </Card>
      )}
    </>
  );
}

/** The one finding whose evidence quotes a statement. */
const QUOTES_STATEMENT: Finding["code"] = "dropOrTruncate";

const MAY_BE_MISTAKES: Finding["code"][] = ["massChange", "hugeTransaction", "noPrimaryKey"];

export function Findings({ findings, statements }: { findings: Finding[]; statements: boolean }) {
  const { partial } = useOpened().whole;
  if (findings.length === 0) {
    return (
      <p class="all-clear">
        <Icon name="check" />
        <strong>No findings{partial && " in what could be read"}.</strong>
        <span class="muted">
          No mass change, huge or long transaction, dropped table, XA in doubt or GTID gap.
        </span>
      </p>
    );
  }
  return (
    <Card title="Findings" source="read">
      <div class="notices findings">
        {findings.map((finding) => (
          <Notice key={finding.code} severity={finding.severity} title={finding.title}>
            <p>
              {(statements || finding.code !== QUOTES_STATEMENT) && sentence(finding.evidence)}{" "}
              <span class="muted">{sentence(finding.advice)}</span>
            </p>
            {finding.transactions.length > 0 && (
              <p class="details">
                <span>At position</span>
                {finding.transactions.map((id) => (
                  <Fragment key={id}>
                    <PositionOf id={id} />
                    {MAY_BE_MISTAKES.includes(finding.code) && (
                      <TakeBackLink mistake={id} label={transactionName(id)} />
                    )}
                  </Fragment>
                ))}
                {finding.count > finding.transactions.length && (
                  <span>and {formatCount(finding.count - finding.transactions.length)} more</span>
                )}
              </p>
            )}
          </Notice>
        ))}
      </div>
    </Card>
  );
}
