import { MIB } from "../format/numbers";
import { download } from "../ui/download";

declare global {
  interface Window {
    /** Only in Chromium's family. */
    showSaveFilePicker?: (options: { suggestedName: string }) => Promise<FileSystemFileHandle>;
  }
}

/** Output from more of the log than this goes straight to a file, where the browser can do that. */
const LARGE_SOURCE_BYTES = 128 * MIB;

export async function saveStream(
  name: string,
  sourceBytes: number,
  content: () => ReadableStream<Uint8Array>,
): Promise<void> {
  if (sourceBytes > LARGE_SOURCE_BYTES && window.showSaveFilePicker) {
    const file = await window.showSaveFilePicker({ suggestedName: name });
    const destination = await file.createWritable();
    await content().pipeTo(destination);
    return;
  }
  // Browsers keep a large Blob on disk, outside the page's memory.
  const response = new Response(content(), { headers: { "content-type": "application/octet-stream" } });
  download(name, await response.blob());
}
