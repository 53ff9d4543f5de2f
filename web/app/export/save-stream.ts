import { MIB } from "../format/numbers";
import { download } from "../ui/download";

declare global {
  interface Window {
    /** Only in Chromium's family. */
    showSaveFilePicker?: (options: { suggestedName: string }) => Promise<FileSystemFileHandle>;
  }
}

/** Output from more of the log than this goes straight to a file, where the browser can do that. */
const LARGE_SOURCE_BYTES = 256 * MIB;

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

/** Browsers keep a response's large Blob on disk. They hide why its stream failed, so the pipe tells that. */
async function blobOf(pieces: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<Blob> {
  const { readable, writable } = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>();
  const blob = new Response(readable, { headers: { "content-type": "application/octet-stream" } }).blob();
  const [piped] = await Promise.allSettled([pieces.pipeTo(writable), blob]);
  if (piped.status === "rejected") throw piped.reason;
  return blob;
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
  download(name, await blobOf(content(false)));
}
