import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { shortened } from "../format/names";
import { Icon } from "./icon";

const CONFIRMATION_MILLIS = 1500;

/** Browsers keep the clipboard from pages served over plain HTTP; the text is then offered selected. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    prompt("Copy with Ctrl+C:", text);
    return false;
  }
}

export function CopyButton({ text, what }: { text: string; what: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(setCopied, CONFIRMATION_MILLIS, false);
    return () => {
      clearTimeout(timer);
    };
  }, [copied]);
  const label = copied ? "Copied" : `Copy ${what}`;
  return (
    <button
      type="button"
      class="icon-button copy"
      aria-label={label}
      title={label}
      onClick={() => void copy(text).then(setCopied)}
    >
      <Icon name={copied ? "check" : "copy"} />
    </button>
  );
}

export function Copyable({
  text,
  what,
  children,
}: {
  text: string;
  what: string;
  children?: ComponentChildren;
}) {
  return (
    <span class="copyable">
      <code>{children ?? text}</code>
      <CopyButton text={text} what={what} />
    </span>
  );
}

/** Positions are shown without separators, as mysqlbinlog takes them. */
export function Position({ offset }: { offset: number }) {
  return <Copyable text={String(offset)} what="position" />;
}

export function GtidSet({ set }: { set: string }) {
  if (set === "") return <span class="muted">none</span>;
  return (
    <Copyable text={set} what="GTID set">
      {shortened(set)}
    </Copyable>
  );
}

export function CodeBlock({ text, what }: { text: string; what: string }) {
  return (
    <div class="code-block">
      <pre tabIndex={0}>{text}</pre>
      <CopyButton text={text} what={what} />
    </div>
  );
}
