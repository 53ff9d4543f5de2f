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
    // The engine passes over a folder's other files, and knows them by this, as a folder picker sets it.
    return [Object.defineProperty(file, "webkitRelativePath", { value: entry.fullPath })];
  }
  const entries = await entriesIn(entry as FileSystemDirectoryEntry);
  return (await Promise.all(entries.map(filesIn))).flat();
}

/** Call it during the drop event: the browser empties the transfer afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const found = [...transfer.items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesIn(entry);
    const file = item.getAsFile();
    return file ? [file] : [];
  });
  return (await Promise.all(found)).flat();
}

/** The engine knows which of a folder's dumps to read. `metadata` is mydumper's. */
export function sortFiles(files: File[]): { logs: File[]; dumps: File[] } {
  const isDump = (file: File) => /\.(sql|ddl)(\.gz|\.zst)?$|^metadata$|-metadata$/i.test(file.name);
  return { logs: files.filter((file) => !isDump(file)), dumps: files.filter(isDump) };
}

export function describeFiles(files: readonly { name: string }[]): string {
  const first = files[0]?.name ?? "No log";
  return files.length > 1 ? `${first} and ${String(files.length - 1)} more` : first;
}
