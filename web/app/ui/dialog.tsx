import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Store, useStore } from "../address/store";
import { Outcome } from "../opening/outcome";
import { IconButton } from "./icon";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** The last is in front. */
export const openDialogs = new Store<object[]>([]);

/** A modal dialog, open for as long as it is rendered. Messages from behind it are shown in it. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const isInFront = useStore(openDialogs).at(-1) === dialog;
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input, select, textarea")?.focus();
    openDialogs.set([...openDialogs.value, dialog]);
    return () => {
      openDialogs.set(openDialogs.value.filter((other) => other !== dialog));
      // Closing, unlike removing, gives the focus back to the button that opened it.
      element?.close();
    };
  }, []);
  const mayClose = () =>
    !dialog.current?.querySelector(".saving") || confirm("The file is not saved yet. Stop saving it?");
  // A browser lets a page refuse `cancel` only once in a row, but the key every time.
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (isInFront && event.key === "Escape" && !mayClose()) event.preventDefault();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={() => mayClose() && onClose()} />
      </header>
      {isInFront && <Outcome />}
      {children}
    </dialog>
  );
}
