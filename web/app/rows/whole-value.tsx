import type { GridCell } from "binlogscope";
import { useTask } from "../query/use-task";
import { CopyButton } from "../ui/copy";
import { download } from "../ui/download";
import { Bytes } from "../ui/figures";
import { IconButton } from "../ui/icon";
import { Fault } from "../ui/notice";
import { CellValue, OMITTED, Text } from "./cell";
import { differenceOf, wholeFrom } from "./difference";

/** A value from this length on has its size and can be saved. */
const LONG_CHARACTERS = 200;
/** The most that is drawn before the difference, of it, and after it. */
const MOST_CHARACTERS = 8000;

function reveal(mark: HTMLElement | null): void {
  // The dialog has no layout until it is open.
  requestAnimationFrame(() => {
    const box = mark?.closest("div");
    if (mark && box) box.scrollTop = mark.offsetTop - box.clientHeight / 3;
  });
}

function Part({ text, keepsEnd = false }: { text: string; keepsEnd?: boolean }) {
  if (text.length <= MOST_CHARACTERS) return <Text text={text} />;
  return keepsEnd ? (
    <>
      {OMITTED}
      <Text text={text.slice(wholeFrom(text, text.length - MOST_CHARACTERS))} />
    </>
  ) : (
    <>
      <Text text={text.slice(0, wholeFrom(text, MOST_CHARACTERS))} />
      {OMITTED}
    </>
  );
}

function Marked({ text, other }: { text: string; other: string | null | undefined }) {
  if (typeof other !== "string" || other === text || Math.max(text.length, other.length) < 20)
    return <Part text={text} />;
  const { start, sharedEnd } = differenceOf(text, other);
  return (
    <>
      <Part text={text.slice(0, start)} keepsEnd />
      <mark ref={reveal}>
        <Part text={text.slice(start, text.length - sharedEnd)} />
      </mark>
      <Part text={text.slice(text.length - sharedEnd)} />
    </>
  );
}

function bytesOfHex(text: string): Uint8Array<ArrayBuffer> {
  const digit = (at: number) => parseInt(text.charAt(at), 16);
  return new Uint8Array(text.length / 2 - 1).map((_, at) => digit(2 * at + 2) * 16 + digit(2 * at + 3));
}

interface WholeValueProps {
  name: string;
  cell: GridCell | null | undefined;
  /** The same cell in the update's other image. */
  other: GridCell | null | undefined;
  isBinary: boolean;
  /** Gives the text uncut. */
  readAll: () => Promise<string>;
  onFind: (text: string) => void;
}

export function WholeValue({ name, cell, other, isBinary, readAll, onFind }: WholeValueProps) {
  const saving = useTask<void>();
  if (typeof cell?.text !== "string") return <CellValue cell={cell} />;
  const { text, cut, bytes = 0 } = cell;
  const save = async () => {
    const all = cut ? await readAll() : text;
    download(`${name}.${isBinary ? "bin" : "txt"}`, new Blob([isBinary ? bytesOfHex(all) : all]));
  };
  const isLong = text.length >= LONG_CHARACTERS;
  return (
    <>
      <div class="whole-value">
        <div tabIndex={isLong ? 0 : undefined}>
          <CellValue cell={cell}>
            <Marked text={text} other={other?.text} />
          </CellValue>
        </div>
        {!cut && <CopyButton text={text} what={name} />}
        {!cut && (
          <IconButton icon="search" label={`Find rows with this ${name}`} onClick={() => onFind(text)} />
        )}
        {isLong && (
          <IconButton
            icon="download"
            label={`Save ${name}`}
            disabled={saving.status === "running"}
            onClick={() => saving.start(save)}
          />
        )}
      </div>
      {isLong && (
        <div class="hint">
          <Bytes value={isBinary ? bytes / 2 - 1 : bytes} />
          {cut && ", too long to copy or to compare whole"}
        </div>
      )}
      {saving.status === "failed" && <Fault error={saving.error} />}
    </>
  );
}
