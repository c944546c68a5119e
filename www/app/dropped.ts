/** The files in what was dropped. Of a folder, those that may be transcripts or journals, the outer ones first. */
const WANTED = /\.(jsonl|ndjson)$/i;

/** A tab holds a few times this in memory; see `MAX_IMPORT_BYTES` in `src/limits.rs`. */
const MAX_MIB = 256;

/** Far more than a project's transcripts with their saved outputs. */
const MAX_ENTRIES = 20_000;

const isFolder = (entry: FileSystemEntry | null): entry is FileSystemDirectoryEntry => entry?.isDirectory === true;

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, all] = [folder.createReader(), [] as FileSystemEntry[]];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0 || all.length > MAX_ENTRIES)
      return all.sort((one, other) => one.name.localeCompare(other.name));
    all.push(...some);
  }
}

async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const [entries, files]: [FileSystemEntry[], File[]] = [[folder], []];
  const refusal = (why: string): Error => new Error(`The folder ${folder.name} was not imported: ${why}.`);
  let size = 0;
  for (const entry of entries) {
    if (isFolder(entry)) entries.push(...(await entriesOf(entry)));
    else if (WANTED.test(entry.name)) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      files.push(file);
      size += file.size;
    }
    if (entries.length > MAX_ENTRIES) throw refusal(`it has more than ${MAX_ENTRIES} entries`);
    if (size > MAX_MIB << 20) throw refusal(`its files are larger than the limit of ${MAX_MIB} MiB`);
  }
  if (files.length === 0) throw refusal("it has no .jsonl or .ndjson file");
  return files;
}

/** A drop's items can be read only while its event lasts. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const dropped = [...items]
    .filter(({ kind }) => kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const loose = dropped.flatMap(([entry, file]) => (file && !isFolder(entry) ? file : []));
  const inFolders = await Promise.all(dropped.flatMap(([entry]) => (isFolder(entry) ? filesIn(entry) : [])));
  return [...loose, ...inFolders.flat()];
}
