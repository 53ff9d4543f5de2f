import type { ReplicationReport } from "binlogscope";
import type { ComponentChildren } from "preact";
import { Answer } from "../query/answer";
import type { Asked } from "../query/use-query";
import { Assumptions, Card, type Source, Verdict } from "../ui/card";
import { Fields } from "../ui/fields";

interface ModelCardProps<Result> {
  title: string;
  source?: Source;
  fields?: ComponentChildren;
  asked: Asked<ReplicationReport<Result>>;
  children: (result: Result, report: ReplicationReport<Result>) => ComponentChildren;
}

/** The fields stand outside the answer, so that they keep the focus while the model runs, or if it fails. */
export function ModelCard<Result>({
  title,
  source = "modelled",
  fields,
  asked,
  children,
}: ModelCardProps<Result>) {
  return (
    <Card title={title} source={source}>
      {fields && <Fields>{fields}</Fields>}
      <Answer to={asked} label="Running the model">
        {(report) => (
          <>
            <Verdict>{report.answer}</Verdict>
            {children(report.result, report)}
            <Assumptions items={report.assumptions} />
          </>
        )}
      </Answer>
    </Card>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="stack">
      <h3>{title}</h3>
      {children}
    </div>
  );
}
