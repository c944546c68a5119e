/** The sources that this tab can show: the server's journal, and the imports. */
import { codeOf, messageOf } from "../../pkg/errors.js";
import { type Import, type Imported, LIVE, type News } from "../protocol.js";
import { ready } from "./core.js";
import { readFiles } from "./files.js";
import { Feed } from "./live.js";
import * as shelf from "./shelf.js";
import { Source } from "./source.js";

const sources = new Map<string, Promise<Source>>();

/** Imports that only this tab has. */
const unsaved = new Map<string, Import>();

let feed: Feed | undefined;

function tell(news: News): void {
  postMessage(news);
}

export function sourceOf(id: string): Promise<Source> {
  const source = sources.get(id) ?? load(id);
  sources.set(id, source);
  return source;
}

async function load(id: string): Promise<Source> {
  const source = new Source(
    (await ready).engine.runtime,
    id === LIVE ? async (alias) => feed?.original(alias) : shelf.original,
  );
  for (const piece of (id !== LIVE && (await shelf.records(id))) || []) source.add(await piece.text(), piece);
  return source;
}

/** Starts to follow the server at `base`, or gives the feed another token. Says whether that is accepted. */
export async function connect(base: string, token: string | undefined): Promise<boolean> {
  const source = await sourceOf(LIVE);
  const isNew = !feed;
  feed ??= new Feed(base, {
    records(lines) {
      source.add(lines);
      if (lines) tell({ news: "changed", source: LIVE });
    },
    gap() {
      source.clear();
      tell({ news: "gap" });
      tell({ news: "changed", source: LIVE });
    },
    connection: (connection) => tell({ news: "connection", connection }),
  });
  feed.token = token;
  if (isNew) void feed.follow();
  return !token || feed.isAdmitted();
}

export async function imports(): Promise<Import[]> {
  // Where a browser allows no storage there is nothing in it, and an import says so itself.
  return [...(await shelf.list().catch(() => [])), ...unsaved.values()];
}

export async function importFiles(files: File[]): Promise<Imported> {
  const reading = await readFiles(files, (name, share) => tell({ news: "progress", name, share }));
  const { source, originals, skipped, refusals, read } = reading;
  const [first] = read;
  if (!first) throw new Error(refusals.join(" "));
  if (source.pieces.length === 0) throw new Error(`${first.name} was not imported: it records no turn and no call.`);

  const id = crypto.getRandomValues(new BigUint64Array(1)).join("");
  const name = read.length > 1 ? `${first.name} and ${read.length - 1} more` : first.name;
  const listed = { id, name, format: first.format, skipped, addedAt: Date.now() };
  sources.set(id, Promise.resolve(source));
  try {
    await shelf.save(listed, source.pieces, originals);
    return { ...listed, refusals, unsaved: undefined };
  } catch (error) {
    unsaved.set(id, listed);
    const isFull = codeOf(error) === "quota_exceeded" || (error as Error | null)?.name === "QuotaExceededError";
    return { ...listed, refusals, unsaved: isFull ? "this browser's storage quota is full" : messageOf(error) };
  }
}

async function forget(id: string): Promise<void> {
  const source = sources.get(id);
  sources.delete(id);
  unsaved.delete(id);
  (await source?.catch(() => undefined))?.clear();
}

export async function removeImport(id: string): Promise<void> {
  if (!unsaved.has(id)) await shelf.remove(id);
  await forget(id);
}

export async function clearImports(): Promise<void> {
  for (const id of [...sources.keys()]) if (id !== LIVE) await forget(id);
  await shelf.clear();
}
