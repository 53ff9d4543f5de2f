import type { GridCell } from "binlogscope";
import type { ComponentChildren } from "preact";
import { wholeFrom } from "./difference";

/** Control and direction characters would be invisible, or would reorder what is around them. */
const UNSEEN = /([\p{Cc}\p{Bidi_Control}])/u;
const ESCAPES: Partial<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\0" };

export const OMITTED = <span class="special">…</span>;

export function Text({ text }: { text: string }) {
  const spell = (character: string) =>
    ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return (
    <>
      {text
        .split(UNSEEN)
        .map((part, index) => (index % 2 === 0 ? part : <span class="special">{spell(part)}</span>))}
    </>
  );
}

interface CellValueProps {
  cell: GridCell | null | undefined;
  /** How much of the text's start to leave out. */
  from?: number;
  /** Stands for the text. */
  children?: ComponentChildren;
}

/** Keeps apart a column that is not in the image, NULL, the empty string and the text "NULL". */
export function CellValue({ cell, from = 0, children }: CellValueProps) {
  if (!cell) return <span class="special">not logged</span>;
  if (cell.text === null) return <span class="special">NULL</span>;
  if (cell.text === "") return <span class="special">empty</span>;
  return (
    <span
      class={cell.ambiguous ? "ambiguous" : undefined}
      title={cell.ambiguous ? "Uncertain without the table's definition" : undefined}
    >
      {from > 0 && OMITTED}
      {children ?? <Text text={cell.text.slice(wholeFrom(cell.text, from))} />}
      {cell.cut && OMITTED}
    </span>
  );
}
