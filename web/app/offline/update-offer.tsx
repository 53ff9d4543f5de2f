import { useStore } from "../address/store";
import { takeUpdate, update } from "./updates";

export function UpdateOffer() {
  const worker = useStore(update);
  if (!worker) return null;
  return (
    <button
      type="button"
      class="primary"
      title="Reloads the page, which closes the open log"
      onClick={() => takeUpdate(worker)}
    >
      Update available: reload
    </button>
  );
}
