import { BinlogError, type Problem } from "binlogscope";
import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { useZone } from "../address/navigation";
import { inZone } from "../format/time";
import { KeyButton, PassphraseField } from "../opening/key-buttons";
import { OpenedContext } from "../opening/opened";
import { pickFiles } from "../opening/pickers";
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

/** A sentence of the engine, with its times in the chosen zone. */
export function Zoned({ text }: { text: string }) {
  return <>{inZone(text, useZone())}</>;
}

/** What an answer has not looked at, or may have wrong. */
export function Notices({ sentences, severity = "info" }: { sentences: string[]; severity?: Severity }) {
  if (sentences.length === 0) return null;
  return (
    <div class="notices">
      {sentences.map((text) => (
        <Notice
          key={text}
          severity={severity}
          title={
            <span class="plain">
              <Zoned text={text} />
            </span>
          }
        />
      ))}
    </div>
  );
}

export function sentence(text: string): string {
  const capital = text.charAt(0).toUpperCase() + text.slice(1);
  return /[.!?]$/.test(capital) ? capital : `${capital}.`;
}

function messageOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** An error and its remedy, beside the field or button that it is about. */
export function Fault({ error }: { error: unknown }) {
  return (
    <span class="fault" role="alert">
      <Zoned text={messageOf(error)} /> {error instanceof BinlogError && error.remedy}
    </span>
  );
}

/** The engine's other errors come again for the same question. */
const PASSING_CODES = ["cancelled", "unreadable", "unwritable"];

/** The next step, with a button if the page can take it. */
export function Remedy({
  of: { code, remedy, action },
}: {
  of: Pick<Problem, "code" | "remedy" | "action">;
}) {
  const isOpen = useContext(OpenedContext) !== null;
  return (
    <p>
      {remedy && sentence(remedy)} {action === "addSchema" && isOpen && <SchemaButton />}
      {action === "saySchemaTime" && isOpen && <SchemaTimeButtons />}
      {action === "addKeyring" && <KeyButton />}
      {action === "addPassphrase" && <PassphraseField />}
      {code === "fileChanged" && isOpen && (
        <button type="button" onClick={pickFiles}>
          Open it again
        </button>
      )}
    </p>
  );
}

interface ErrorProps {
  error: unknown;
  /** What failed, if the place does not show it. */
  lead?: string;
  onRetry?: () => void;
}

export function ErrorNotice({ error, lead, onRetry }: ErrorProps) {
  const mayPass = !(error instanceof BinlogError) || PASSING_CODES.includes(error.code);
  return (
    <div role="alert" class="boxed">
      <Notice
        severity="critical"
        title={
          <>
            {lead && `${lead}. `}
            <Zoned text={messageOf(error)} />
          </>
        }
      >
        {error instanceof BinlogError && (
          <>
            <Remedy of={error} />
            <Whereabouts code={error.code} file={error.file} offset={error.offset} />
          </>
        )}
        {onRetry && mayPass && (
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
