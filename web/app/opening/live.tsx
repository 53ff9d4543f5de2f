import { useEffect, useState } from "preact/hooks";
import { CheckField } from "../ui/fields";
import type { Opened } from "./opened";
import { outcome, refresh } from "./state";

const INTERVAL_MILLIS = 1000;

async function follow(opened: Opened, signal: AbortSignal): Promise<void> {
  let isFirst = true;
  for await (const { transactions } of opened.log.follow({ signal, intervalMillis: INTERVAL_MILLIS })) {
    if (!isFirst || transactions > opened.whole.transactions) await refresh(opened);
    isFirst = false;
  }
}

/** For a log that was opened through handles. It is on from the start if the server still writes. */
export function LiveSwitch({ opened }: { opened: Opened }) {
  const [isOn, setOn] = useState(opened.whole.files.at(-1)?.inUse === true);
  useEffect(() => {
    if (!isOn) return;
    const following = new AbortController();
    follow(opened, following.signal).catch((error: unknown) => {
      if (following.signal.aborted) return;
      setOn(false);
      outcome.set({ title: "The log is no longer followed", error });
    });
    return () => following.abort();
  }, [isOn]);
  return <CheckField label="Follow" value={isOn} onChange={setOn} />;
}
