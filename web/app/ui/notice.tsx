import { BinlogError, type Problem } from "binlogscope";
import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { OpenedContext } from "../opening/opened";
import { SchemaButton, SchemaTimeButtons } from "../opening/schema-button";
import { Icon } from "./icon";
import { Position } from "./copy";

export type Severity = "critical" | "warning" | "info";

interface NoticeProps {
  severity: Severity;
  title: ComponentChildren;
  children?: ComponentChildren;
}

export function Notice({ severity, title, children }: NoticeProps) {
  return (
    <div class={`notice ${severity}`}>
      <span class="notice-mark" role="img" aria-label={severity}>
        <Icon name={severity} />
      </span>
      <div class="notice-text">
        <strong>{title}</strong>
        {children}
      </div>
    </div>
  );
}

/** What an answer has not looked at, or may have wrong. */
export function Notices({ sentences, severity = "info" }: { sentences: string[]; severity?: Severity }) {
  if (sentences.length === 0) return null;
  return (
    <div class="notices">
      {sentences.map((text) => (
        <Notice key={text} severity={severity} title={<span class="plain">{text}</span>} />
      ))}
    </div>
  );
}

export function sentence(text: string): string {
  const capital = text.charAt(0).toUpperCase() + text.slice(1);
  return /[.!?]$/.test(capital) ? capital : `${capital}.`;
}

export function messageOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** The next step, with a button if the page can take it. */
export function Remedy({ of: { remedy, action } }: { of: Pick<Problem, "remedy" | "action"> }) {
  const isOpen = useContext(OpenedContext) !== null;
  return (
    <p>
      {sentence(remedy)} {action === "addSchema" && isOpen && <SchemaButton />}
      {action === "saySchemaTime" && isOpen && <SchemaTimeButtons />}
    </p>
  );
}

export function ErrorNotice({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  return (
    <div role="alert" class="boxed">
      <Notice severity="critical" title={messageOf(error)}>
        {error instanceof BinlogError && (
          <>
            <Remedy of={error} />
            <Whereabouts code={error.code} file={error.file} offset={error.offset} />
          </>
        )}
        {onRetry && (
          <p>
            <button type="button" onClick={onRetry}>
              Try again
            </button>
          </p>
        )}
      </Notice>
    </div>
  );
}

interface WhereaboutsProps {
  code: string;
  file: string | null;
  offset: number | null;
  children?: ComponentChildren;
}

export function Whereabouts({ code, file, offset, children }: WhereaboutsProps) {
  return (
    <p class="details">
      {file !== null && <span>{file}</span>}
      {offset !== null && (
        <span>
          position <Position offset={offset} />
        </span>
      )}
      {children}
      <span>
        code <code>{code}</code>
      </span>
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
