import type { Problem } from "binlogscope";
import { useState } from "preact/hooks";
import { formatBytes, formatCount } from "../format/numbers";
import { useOpened } from "../opening/opened";
import { Card } from "../ui/card";
import { Position } from "../ui/copy";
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
