import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

/** Empties the input, so that picking the same file again is a change. */
export function takeFiles(input: HTMLInputElement): File[] {
  const files = [...(input.files ?? [])];
  input.value = "";
  return files;
}

export function FileButton({
  onPick,
  children,
}: {
  onPick: (file: File) => void;
  children: ComponentChildren;
}) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={(event) => takeFiles(event.currentTarget).forEach(onPick)}
      />
    </>
  );
}
