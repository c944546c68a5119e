import { createWeir } from "../entry/node.js";
import { fail } from "../errors.js";
import { batched } from "../journal/batched.js";
import { fileJournal } from "../journal/file.js";
import { type FileSessions, fileSessions } from "../journal/file-sessions.js";
import type { Journal } from "../journal/types.js";
import { proseService } from "../prose.js";
import type { Layout, Loaded, Settings } from "../records/settings.js";
import { fileStore } from "../stores/file.js";
import type { SyncStore } from "../stores/memory.js";
import type { Weir, WeirOptions } from "../types.js";
import { listFolder, warn } from "./io.js";
import { loadSettings, maskKeyIn } from "./settings.js";

/** What a command works with. */
export interface Opened {
  weir: Weir;
  store: SyncStore;
  /** Also when the journal is off, for reading and deleting what it holds. */
  journal: Journal;
  /** Where sessions' state is kept while the journal is off. A journal keeps it beside its records. */
  sessions: FileSessions;
  settings: Settings;
  home: string;
  layout: Layout;
  /** For the user of an agent, when part of the settings was left out. */
  notice: string | undefined;
}

/** The user's weir. A mistake in the settings is an error that names the key. */
export async function open(options: WeirOptions = {}): Promise<Opened> {
  const loaded = loadSettings();
  if (loaded.mistakes.length > 0) throw fail("invalid_settings", loaded.mistakes.join("\n"));
  return openWith(loaded, options);
}

/** The same inside an agent, where giving up would send the text unmasked: a mistake is reported and left out. */
export async function openAnyway(options: WeirOptions = {}): Promise<Opened> {
  const loaded = loadSettings();
  for (const mistake of loaded.mistakes) warn(mistake);
  return openWith(loaded, options);
}

async function openWith(loaded: Loaded & { home: string }, options: WeirOptions): Promise<Opened> {
  const { settings, layout, home, notice } = loaded;
  const { modelUrl } = settings;
  const store = fileStore(layout.store, settings.store);
  const journal = batched(fileJournal(layout.journal, { keep: settings.journal === "metadata" ? "metadata" : "full" }));
  const sessions = fileSessions(layout.sessions);
  const weir = await createWeir({
    ...settings.config,
    store,
    findMaskKey() {
      const key = maskKeyIn(layout.key);
      return key ? { key, lasts: true } : undefined;
    },
    listFolder,
    journal: settings.journal === "off" ? null : journal,
    // A command that records nothing still shares its sessions with those that do.
    statePlace: settings.journal === "off" ? sessions : options.journal === null ? journal.states : undefined,
    // Parsed only when it is asked, so that an address which Node refuses costs nothing but the prose.
    prose: modelUrl === undefined ? undefined : (text, wishes) => proseService(modelUrl)(text, wishes),
    ...options,
  });
  return { weir, store, journal, sessions, settings, home, layout, notice };
}
