import type { GridCell } from "binlogscope";

/** Control and direction characters would be invisible, or would reorder what is around them. */
const UNSEEN = /([\p{Cc}\p{Bidi_Control}])/u;
const ESCAPES: Partial<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\0" };

function Text({ text }: { text: string }) {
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

/** Keeps apart a column that is not in the image, NULL, the empty string and the text "NULL". */
export function CellValue({ cell }: { cell: GridCell | null | undefined }) {
  if (!cell) return <span class="special">not logged</span>;
  if (cell.text === null) return <span class="special">NULL</span>;
  if (cell.text === "") return <span class="special">empty</span>;
  return (
    <span
      class={cell.ambiguous ? "ambiguous" : undefined}
      title={cell.ambiguous ? "Uncertain without the table's definition" : undefined}
    >
      <Text text={cell.text} />
      {cell.cut && <span class="special">…</span>}
    </span>
  );
}
