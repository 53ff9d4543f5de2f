import { choice } from "../address/settings";
import { useSettings } from "../address/use-settings";
import { NoMatch } from "../filter/no-match";
import { useFilter } from "../filter/use-filter";
import { Answer } from "../query/answer";
import { summaryQuery } from "../query/summary";
import { useQuery } from "../query/use-query";
import { entriesOf } from "../ui/fields";
import { BatchedApply } from "./batched-apply";
import { BinlogCache } from "./binlog-cache";
import { GroupCommit } from "./group-commit";
import { ParallelApply } from "./parallel-apply";
import { PayloadMemory } from "./payload-memory";
import { StagedPipeline } from "./staged-pipeline";
import "./replication.css";

const MODELS = {
  parallel: { name: "Parallel apply", question: "Would more workers help?", Model: ParallelApply },
  groups: { name: "Group commit", question: "What do syncs cost?", Model: GroupCommit },
  cache: { name: "Binlog cache", question: "What goes to disk twice?", Model: BinlogCache },
  batching: { name: "Batched apply", question: "Would batching help?", Model: BatchedApply },
  payloads: { name: "Payload memory", question: "Will a reader run out?", Model: PayloadMemory },
  pipeline: { name: "Staged pipeline", question: "Which CDC stage limits?", Model: StagedPipeline },
};

const SETTINGS = { model: choice(MODELS, "parallel") };

/** One model at a time, because two of them read the whole log again. */
export function ReplicationView() {
  const [{ model }, update] = useSettings("replication", SETTINGS);
  const summary = useQuery(summaryQuery, useFilter());
  const { Model } = MODELS[model];
  return (
    <>
      <div class="measures models" role="group" aria-label="Model">
        {entriesOf(MODELS).map(([key, { name, question }]) => (
          <button key={key} type="button" aria-pressed={key === model} onClick={() => update({ model: key })}>
            <strong>{name}</strong>
            <span class="muted">{question}</span>
          </button>
        ))}
      </div>
      <Answer to={summary}>{({ transactions }) => (transactions === 0 ? <NoMatch /> : <Model />)}</Answer>
    </>
  );
}
