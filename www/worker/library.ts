/** The sources that this tab can show: the server's journal, and the imports. */
import { codeOf, messageOf } from "../../pkg/errors.js";
import type { Alias } from "../../pkg/types.js";
import { type Import, type Imported, LIVE, type News } from "../protocol.js";
import { ready } from "./core.js";
import { readFiles } from "./files.js";
import { Feed } from "./live.js";
import * as shelf from "./shelf.js";
import { Source } from "./source.js";

const sources = new Map<string, Promise<Source>>();

/** Imports that only this tab has. */
const unsaved = new Map<string, Import>();

/** The imports that were removed last, whole, until that is undone or the page has stopped offering to. */
const bin: { listed: Import; lines: string[]; originals: Map<Alias, string> }[] = [];

let feed: Feed | undefined;

export const serverSettings = async (): Promise<Record<string, unknown> | undefined> => feed?.settings();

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
  const [opened, isNew] = [sourceOf(LIVE), !feed];
  // It is there before the core is, so that a trial finds it.
  let source: Source;
  feed ??= new Feed(base, {
    records(lines) {
      source.add(lines);
      if (lines) tell({ news: "changed", source: LIVE });
    },
    gap(isReplaced) {
      source.clear();
      tell({ news: "gap", isReplaced });
      tell({ news: "changed", source: LIVE });
    },
    connection: (connection) => tell({ news: "connection", connection }),
  });
  feed.token = token;
  source = await opened;
  if (isNew) void feed.follow();
  return !token || feed.isAdmitted();
}

export async function imports(): Promise<Import[]> {
  // Where a browser allows no storage there is nothing in it, and an import says so itself.
  return [...(await shelf.list().catch(() => [])), ...unsaved.values()];
}

/** `withContext` replays the files as if the model had been given its `<context>` block. */
export async function importFiles(files: File[], withContext = false): Promise<Imported> {
  const reading = await readFiles(files, (name, share) => tell({ news: "progress", name, share }), withContext);
  const { source, originals, skipped, refusals, read, remarks } = reading;
  const [first] = read;
  if (!first) throw new Error(refusals.join(" "));
  if (source.catalogue().sessions.length === 0) {
    throw new Error(`${first.name} was not imported: it records no turn and no call.`);
  }

  const id = crypto.getRandomValues(new BigUint64Array(1)).join("");
  const name = read.length > 1 ? `${first.name} and ${read.length - 1} more` : first.name;
  const listed = { id, name, format: first.format, skipped, addedAt: Date.now() };
  const absentOriginals = source.aliases().filter((alias) => !originals.has(alias)).length;
  return { ...listed, ...remarks, absentOriginals, refusals, unsaved: await keep(listed, source, originals) };
}

/** Gives the reason why it will not survive a reload, if it will not. */
async function keep(listed: Import, source: Source, originals: Map<Alias, string>): Promise<string | undefined> {
  sources.set(listed.id, Promise.resolve(source));
  try {
    await shelf.save(listed, source.pieces, originals);
    return undefined;
  } catch (error) {
    unsaved.set(listed.id, listed);
    const isFull = codeOf(error) === "quota_exceeded" || (error as Error | null)?.name === "QuotaExceededError";
    return isFull ? "this browser's storage quota is full" : messageOf(error);
  }
}

async function toBin(listed: Import): Promise<void> {
  const [source, originals] = [await sourceOf(listed.id), new Map<Alias, string>()];
  for (const alias of source.aliases()) {
    const text = await source.original(alias);
    if (text !== undefined) originals.set(alias, text);
  }
  bin.push({ listed, lines: await Promise.all(source.pieces.map((piece) => piece.text())), originals });
  source.clear();
}

/** Deletes one import, or all, from the browser's storage. Gives the names of all that can still be restored. */
export async function removeImports(id?: string): Promise<string[]> {
  for (const listed of (await imports()).filter((it) => id === undefined || it.id === id)) {
    // One that cannot be read has to go all the more.
    await toBin(listed).catch(() => {});
    sources.delete(listed.id);
    if (!unsaved.delete(listed.id)) await shelf.remove(listed.id);
  }
  if (id === undefined) await shelf.clear();
  return bin.map(({ listed }) => listed.name);
}

/** Gives the id of the last of them, and why any will not survive a reload. */
export async function restoreImports(): Promise<{ id: string | undefined; unsaved: string | undefined }> {
  const [{ runtime }, id] = [(await ready).engine, bin.at(-1)?.listed.id];
  let problem: string | undefined;
  for (const { listed, lines, originals } of bin.splice(0)) {
    const source = new Source(runtime, async (alias) => originals.get(alias));
    for (const piece of lines) source.add(piece);
    problem = (await keep(listed, source, originals)) ?? problem;
  }
  return { id, unsaved: problem };
}

export async function emptyBin(): Promise<void> {
  bin.length = 0;
}
