// Keeps toolweir's entries in an agent's files as they should be, and remembers how to take them out again.
import { isDeepStrictEqual } from "node:util";
import type { Entry } from "./agent.js";
import type { ConfigFile, Path } from "./config-file.js";

/** What a setup has done to those files. It is stored. */
export interface Done {
  added: (Entry & { earlier?: unknown })[];
  /** The lists and tables that were made for them, each after its file's name. The name alone stands for the file. */
  made: Path[];
}

type Files = (name: string) => ConfigFile;

const isSamePlace = (one: Entry, other: Entry): boolean =>
  one.file === other.file && one.key === other.key && isDeepStrictEqual(one.path, other.path);

function indexOf(file: ConfigFile, { path, key, value }: Entry): number {
  const text = JSON.stringify(key);
  return file.items(path).findIndex((item) => (key === value ? item === key : JSON.stringify(item).includes(text)));
}

/** Edits the files so that they have the `wanted` entries and none of our others. */
export function reconcile(files: Files, done: Done, wanted: Entry[]): void {
  const stale = done.added.filter((entry) => !wanted.some((other) => isSamePlace(entry, other)));
  for (const entry of stale.toReversed()) takeOut(files(entry.file), entry);
  done.added = done.added.filter((entry) => !stale.includes(entry));
  for (const entry of wanted) putIn(files(entry.file), entry, done);

  for (const place of done.made.toSorted((one, other) => other.length - one.length)) {
    const [file, path] = [files(String(place[0])), place.slice(1)];
    if (typeof file.get(path) === "object" && Object.keys(Object(file.get(path))).length === 0) file.remove(path);
  }
}

function putIn(file: ConfigFile, entry: Entry, done: Done): void {
  const { path, value, key, yields } = entry;
  const [known, now] = [done.added.find((other) => isSamePlace(entry, other)), file.get(path)];
  const isThere = key === undefined ? isDeepStrictEqual(now, value) : indexOf(file, entry) >= 0;
  // What names toolweir is ours, also if the record has gone.
  if (isThere && !known && JSON.stringify(value).includes("toolweir")) done.added.push({ ...entry });
  if (isThere || (yields && now !== undefined && !isDeepStrictEqual(now, known?.value))) return;

  for (let length = 0; length < path.length + Number(key !== undefined); length++) {
    const place = [entry.file, ...path.slice(0, length)];
    const isNew = length === 0 ? !file.existed : file.get(path.slice(0, length)) === undefined;
    if (isNew && !done.made.some((other) => isDeepStrictEqual(other, place))) done.made.push(place);
  }
  const earlier = known && isDeepStrictEqual(now, known.value) ? known.earlier : key === undefined ? now : undefined;
  done.added = [...done.added.filter((other) => other !== known), { ...entry, earlier }];
  file.set(key === undefined ? path : [...path, file.items(path).length], value);
}

/** What the user has put in its place since then stays. */
function takeOut(file: ConfigFile, entry: Done["added"][number]): void {
  const { path, value, key, earlier } = entry;
  if (key !== undefined) {
    const index = indexOf(file, entry);
    const item = [...path, index];
    // The user may have put hooks of their own in our group.
    const hooks = file.items([...item, "hooks"]);
    const stays = hooks.length > 1 || (entry.leavesGap && index < file.items(path).length - 1);
    file.remove(stays ? [...item, "hooks", hooks.findIndex((it) => Object(it).command === key)] : item);
    return;
  }
  const isOurs =
    isDeepStrictEqual(file.get(path), value) || JSON.stringify(file.get(path) ?? "").includes("/toolweir/run");
  if (isOurs && earlier === undefined) file.remove(path);
  else if (isOurs) file.set(path, earlier);
}
