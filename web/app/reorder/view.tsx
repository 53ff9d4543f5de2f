import { navigate, useAddress } from "../address/navigation";
import { readSettings, settingChanges } from "../address/settings";
import { Store, useStore } from "../address/store";
import type { Update } from "../address/use-settings";
import { SaveButton } from "../export/save-button";
import { useFilter } from "../filter/use-filter";
import { useOpened } from "../opening/opened";
import { Answer } from "../query/answer";
import { OnRequest } from "../query/on-request";
import { useQuery } from "../query/use-query";
import { Card } from "../ui/card";
import { Segmented } from "../ui/fields";
import { FileButton } from "../ui/file-button";
import { Empty } from "../ui/notice";
import { Curve, Policies } from "./comparisons";
import { Controls } from "./controls";
import { Result } from "./result";
import { type Run, type Workload, recorded, reorderQuery } from "./runs";
import { type ReorderSettings, SETTINGS, WORKLOAD_NAMES, memoryName, requestOf } from "./settings";

const loadedTrace = new Store<Extract<Workload, { kind: "trace" }> | null>(null);

function Results({
  run,
  settings,
  update,
}: {
  run: Run;
  settings: ReorderSettings;
  update: Update<typeof SETTINGS>;
}) {
  const memory = memoryName(settings);
  const curve = <Curve run={run} limit={settings[memory]} onLimit={(bytes) => update({ [memory]: bytes })} />;
  const policies = <Policies run={run} current={settings.policy} />;
  const ofLog = run.workload.kind === "log";
  return (
    <Answer to={useQuery(reorderQuery, recorded(run, 0))} label="Running the buffer">
      {(report) => (
        <>
          <Result run={run} report={report} />
          {report.changes > 0 && (
            <div class="columns">
              <Card title="How much memory stops it" source="modelled">
                {ofLog ? <OnRequest action="Draw the curve">{curve}</OnRequest> : curve}
              </Card>
              <Card title="Policies side by side" source="modelled">
                {ofLog ? <OnRequest action="Compare the policies">{policies}</OnRequest> : policies}
              </Card>
            </div>
          )}
        </>
      )}
    </Answer>
  );
}

export function ReorderView() {
  const { log, files } = useOpened();
  const chosen = readSettings(useAddress(), "reorder", SETTINGS);
  // Other settings give other evictions.
  const update: Update<typeof SETTINGS> = (changed) =>
    navigate({ ...settingChanges("reorder", SETTINGS, changed), "reorder.eviction": null });
  const trace = useStore(loadedTrace);
  const { log: _, ...withoutLog } = WORKLOAD_NAMES;
  const settings: ReorderSettings =
    files.length === 0 && chosen.workload === "log" ? { ...chosen, workload: "scenario" } : chosen;
  const request = requestOf(settings, useFilter());
  const workloads: Record<ReorderSettings["workload"], Workload | null> = {
    log: { kind: "log" },
    scenario: { kind: "scenario", subtransactions: settings.scenarioSize },
    trace,
  };
  const workload = workloads[settings.workload];

  const actions = (
    <>
      {settings.workload === "log" && (
        <SaveButton
          suffix="trace.jsonl"
          filter={request.filter ?? {}}
          content={(options) => log.exportTrace(request, options)}
        >
          Save the trace
        </SaveButton>
      )}
      {settings.workload === "trace" && (
        <FileButton onPick={(file) => loadedTrace.set({ kind: "trace", file, stamp: performance.now() })}>
          {trace ? `${trace.file.name}: load another` : "Load a trace"}
        </FileButton>
      )}
      <Segmented
        label="Workload"
        names={files.length > 0 ? WORKLOAD_NAMES : withoutLog}
        value={settings.workload}
        onChange={(workload) => update({ workload })}
      />
    </>
  );
  return (
    <>
      <Card title="PostgreSQL's reorder buffer" actions={actions}>
        <p class="hint">
          MySQL holds a transaction back in its binlog cache; PostgreSQL does so in this buffer, once for each
          logical replica or CDC reader. If this workload moves there, what spills here is disk work and lag
          for each of them.
        </p>
        {settings.workload === "trace" && trace && (
          <p class="hint">A trace saved from a log counts from 0: its txn 42 is the log's #43.</p>
        )}
        <Controls settings={settings} update={update} />
      </Card>
      {workload ? (
        <Results key={workload.kind} run={{ workload, request }} settings={settings} update={update} />
      ) : (
        <Empty>Load a trace in JSON Lines, such as one saved from a log in this view.</Empty>
      )}
    </>
  );
}
