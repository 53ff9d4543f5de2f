import { EngineCard } from "./engine";
import { FileEndsCard } from "./file-ends";
import { GtidsCard } from "./gtids";
import { RestorePointCard } from "./restore-point";
import { XaCard } from "./xa";

export function RecoveryView() {
  return (
    <>
      <FileEndsCard />
      <div class="columns">
        <EngineCard />
        <RestorePointCard />
      </div>
      <XaCard />
      <GtidsCard />
    </>
  );
}
