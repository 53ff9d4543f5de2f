import type { Update } from "../address/use-settings";
import { CheckField, Fields, NumberField, SelectField, SizeField, bind } from "../ui/fields";
import {
  COST_NAMES,
  INTERLEAVING_NAMES,
  POLICY_NAMES,
  type ReorderSettings,
  SETTINGS,
  SUBTRANSACTION_NAMES,
  memoryName,
} from "./settings";

export function Controls({
  settings,
  update,
}: {
  settings: ReorderSettings;
  update: Update<typeof SETTINGS>;
}) {
  const field = bind(SETTINGS, settings, update);
  return (
    <Fields>
      <SizeField label="Memory limit" {...field(memoryName(settings))} />
      {settings.workload === "scenario" && <NumberField label="Subtransactions" {...field("scenarioSize")} />}
      {settings.workload === "log" && (
        <>
          <SelectField label="Interleaving" names={INTERLEAVING_NAMES} {...field("interleaving")} />
          {settings.interleaving === "clients" && <NumberField label="Clients" {...field("clients")} />}
          <SelectField label="Subtransactions" names={SUBTRANSACTION_NAMES} {...field("subtransactions")} />
          <SelectField label="Cost of a change" names={COST_NAMES} {...field("cost")} />
        </>
      )}
      <SelectField label="Eviction policy" names={POLICY_NAMES} {...field("policy")} />
      {settings.policy === "good-enough" && (
        <NumberField label="Share that is enough" {...field("goodEnoughShare")} />
      )}
      {settings.policy === "batch" && <NumberField label="Share to free" {...field("batchShare")} />}
      <CheckField label="Streaming" {...field("streaming")} />
    </Fields>
  );
}
