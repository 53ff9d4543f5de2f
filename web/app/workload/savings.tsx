import type { Saving } from "binlogscope";
import { formatBytes, formatShare } from "../format/numbers";
import { Card } from "../ui/card";
import { Fact, Facts } from "../ui/figures";

export function SavingsCard({ savings }: { savings: Saving[] }) {
  return (
    <Card title="What a setting would save" source="modelled">
      <Facts>
        {savings.map(({ setting, savedBytes, ofBytes, cost, assumption }) => (
          <Fact key={setting} label={setting}>
            <strong>
              {savedBytes < 0 ? "Adds" : "Saves"} {formatBytes(Math.abs(savedBytes))}, or{" "}
              {formatShare(Math.abs(savedBytes), ofBytes)} of {formatBytes(ofBytes)}.
            </strong>{" "}
            It costs: {cost} <span class="muted">Assumed: {assumption}</span>
          </Fact>
        ))}
      </Facts>
    </Card>
  );
}
