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

/** Unlike `pipeTo`, this is sure to read a piece only once the last is written. */
async function writeAll(
  pieces: ReadableStream<Uint8Array<ArrayBuffer>>,
  file: FileSystemWritableFileStream,
): Promise<void> {
  const reader = pieces.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) await file.write(next.value);
  } catch (error) {
    await Promise.allSettled([reader.cancel(), file.abort()]);
    throw error;
  }
  await file.close();
}

export async function saveStream(
  name: string,
  sourceBytes: number,
  content: (reuseBuffers: boolean) => ReadableStream<Uint8Array<ArrayBuffer>>,
): Promise<void> {
  if (sourceBytes > LARGE_SOURCE_BYTES && window.showSaveFilePicker) {
    const file = await window.showSaveFilePicker({ suggestedName: name });
    return writeAll(content(true), await file.createWritable());
  }
  // Browsers keep a large Blob on disk, outside the page's memory.
  const response = new Response(content(false), { headers: { "content-type": "application/octet-stream" } });
  download(name, await response.blob());
}
