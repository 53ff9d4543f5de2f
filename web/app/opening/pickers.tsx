import { createRef } from "preact";
import { useEffect, useState } from "preact/hooks";
import { takeFiles } from "../ui/file-button";
import { openFiles, openWhenFound } from "./adding";
import { droppedFiles, filesOfFolder } from "./files";

const fileInput = createRef<HTMLInputElement>();
const folderInput = createRef<HTMLInputElement>();

// Every browser has this attribute, but Preact's types do not.
const FOLDERS = { webkitdirectory: true };

export function pickFiles(): void {
  fileInput.current?.click();
}

export function pickFolder(): void {
  folderInput.current?.click();
}

/** Asks for a handle, through which the folder can be read again as it changes. */
export function pickLiveFolder(): void {
  const picking = window.showDirectoryPicker?.();
  if (picking) void openWhenFound("the folder", filesOfFolder(picking));
}

function onPicked(event: { currentTarget: HTMLInputElement }): void {
  const files = takeFiles(event.currentTarget);
  if (files.length > 0) void openFiles({ files });
}

/** The page's file inputs, and the whole window as a place to drop files. */
export function Pickers() {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (
      type: "dragover" | "dragleave" | "drop",
      act: (event: DragEvent, transfer: DataTransfer) => void,
    ) => {
      const onFiles = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        act(event, event.dataTransfer);
        event.preventDefault();
      };
      addEventListener(type, onFiles, { signal: listening.signal });
    };
    listen("dragover", () => setDragging(true));
    listen("dragleave", (event) => setDragging(event.relatedTarget !== null));
    listen("drop", (event, transfer) => {
      setDragging(false);
      // A part of the page may have taken the files for itself.
      if (!event.defaultPrevented) void openWhenFound("what was dropped", droppedFiles(transfer));
    });
    return () => listening.abort();
  }, []);
  return (
    <>
      <input ref={fileInput} type="file" multiple hidden aria-label="Binlog files" onChange={onPicked} />
      <input
        ref={folderInput}
        type="file"
        {...FOLDERS}
        hidden
        aria-label="Folder of binlogs"
        onChange={onPicked}
      />
      {dragging && <div class="drop-veil">Drop to open</div>}
    </>
  );
}
