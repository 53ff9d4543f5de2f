declare global {
  /** Only in Chromium's family, as is the next. */
  interface DataTransferItem {
    getAsFileSystemHandle?: () => Promise<FileSystemHandle | null>;
  }
  interface Window {
    showDirectoryPicker?: () => Promise<FileSystemDirectoryHandle>;
  }
}

export interface Picked {
  files: File[];
  handles?: FileSystemHandle[];
}

/** The engine passes over a folder's other files, and knows them by this, as a folder picker sets it. */
function inFolder(file: File, path: string): File {
  return Object.defineProperty(file, "webkitRelativePath", { value: path });
}

async function entriesIn(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // A reader gives a hundred or so entries at a time, and none when it is through.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((found, failed) =>
      (entry as FileSystemFileEntry).file(found, failed),
    );
    return [inFolder(file, entry.fullPath)];
  }
  const entries = await entriesIn(entry as FileSystemDirectoryEntry);
  return (await Promise.all(entries.map(filesIn))).flat();
}

/** Call it during the drop event: the browser empties the transfer afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<Picked> {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const finding = items.map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesIn(entry);
    const file = item.getAsFile();
    return file ? [file] : [];
  });
  const asked = items.map(async (item) => item.getAsFileSystemHandle?.().catch(() => null));
  const [files, handles] = [(await Promise.all(finding)).flat(), await Promise.all(asked)];
  // The engine does not look into the subfolders of a handle.
  const isFlat = files.every((file) => file.webkitRelativePath.split("/").length <= 3);
  return { files, handles: isFlat && handles.every((handle) => !!handle) ? handles : undefined };
}

export async function filesOfFolder(picking: Promise<FileSystemDirectoryHandle>): Promise<Picked> {
  const [folder, files] = [await picking, [] as File[]];
  for await (const entry of folder.values())
    if (entry.kind === "file") files.push(inFolder(await entry.getFile(), `/${folder.name}/${entry.name}`));
  return { files, handles: [folder] };
}

/** A `.txt` may also be a key file or its passphrase. Those have no SQL, and are not compressed. */
async function isDump(file: File): Promise<boolean> {
  if (!/\.txt$/i.test(file.name))
    return /\.(sql|ddl|txt)(\.gz|\.zst)?$|^metadata$|-metadata$/i.test(file.name);
  const start = await file
    .slice(0, 1 << 16)
    .text()
    .catch(() => "");
  return /\bCREATE\s|^-- (MySQL|MariaDB) dump/im.test(start.replaceAll("\0", ""));
}

/** The engine knows which of a folder's dumps to read. `metadata` is mydumper's. */
export async function sortFiles(files: File[]): Promise<{ logs: File[]; dumps: File[] }> {
  const verdicts = await Promise.all(files.map(isDump));
  return { logs: files.filter((_, at) => !verdicts[at]), dumps: files.filter((_, at) => verdicts[at]) };
}

/** Whether, by their names and sizes, these may be newer copies of the open files or the next ones. */
export function goOnFrom(added: File[], open: File[]): boolean {
  const stemOf = (name: string) => name.replace(/\.\d{6,}\b.*$/, "");
  const stems = new Set(open.map(({ name }) => stemOf(name)));
  const isOlder = (file: File) => open.some(({ name, size }) => name === file.name && size >= file.size);
  return added.every(({ name }) => stems.has(stemOf(name))) && !added.every(isOlder);
}

export function describeFiles(files: readonly { name: string }[]): string {
  const first = files[0]?.name ?? "No log";
  return files.length > 1 ? `${first} and ${String(files.length - 1)} more` : first;
}
