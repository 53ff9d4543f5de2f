import type { Filter, StreamOptions } from "binlogscope";
import type { ComponentChildren } from "preact";
import { useOpened } from "../opening/opened";
import { Working } from "../query/answer";
import { summaryQuery } from "../query/summary";
import { type Call, useTask } from "../query/use-task";
import { Icon } from "../ui/icon";
import { ErrorNotice } from "../ui/notice";
import { saveStream } from "./save-stream";

interface SaveButtonProps {
  /** What follows the log's name in the file's. */
  suffix: string;
  /** The transactions that the content comes from, which tell about how large it will be. */
  filter: Filter;
  content: (options: StreamOptions) => ReadableStream<Uint8Array<ArrayBuffer>>;
  primary?: boolean;
  children: ComponentChildren;
}

export function SaveButton({ suffix, filter, content, primary, children }: SaveButtonProps) {
  const { log, whole } = useOpened();
  const saving = useTask<void>();
  const save = async (call: Call) => {
    const { uncompressedBytes } = await summaryQuery.ask(log, filter);
    await saveStream(`${whole.files[0]?.name ?? "binlog"}.${suffix}`, uncompressedBytes, (reuseBuffers) =>
      content({ ...call, reuseBuffers }),
    );
  };
  if (saving.status === "running")
    return (
      <div class="saving">
        <Working label="Saving" progress={saving.progress} onCancel={saving.cancel} />
      </div>
    );
  return (
    <>
      {saving.status === "failed" && <ErrorNotice error={saving.error} />}
      <button type="button" class={primary ? "primary" : undefined} onClick={() => saving.start(save)}>
        <Icon name={saving.status === "done" ? "check" : "download"} /> {children}
      </button>
    </>
  );
}
