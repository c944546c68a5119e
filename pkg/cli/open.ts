import { join } from "node:path";
import { createWeir } from "../entry/node.js";
import { batched } from "../journal/batched.js";
import { fileJournal } from "../journal/file.js";
import { type FileSessions, fileSessions } from "../journal/file-sessions.js";
import type { Journal } from "../journal/types.js";
import { fileStore } from "../stores/file.js";
import type { SyncStore } from "../stores/memory.js";
import type { Weir, WeirOptions } from "../types.js";
import { warn } from "./io.js";
import { homeDirectory, loadSettings } from "./settings.js";
import type { Settings } from "./settings-keys.js";

/** The footer for a reader who has a shell. */
export const SHELL_HINT = "toolweir get {alias} [--lines A-B] [--grep TEXT]";

/** The footer inside an agent, which has the tool once it is set up, and a shell in any case. */
export const AGENT_HINT = "toolweir_get id={alias} with lines or grep, or run toolweir get";

const DAY_MS = 24 * 3600_000;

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
}

/** The user's weir. A mistake in the settings is an error that names the key. */
export function open(options: WeirOptions = {}): Promise<Opened> {
  const settings = loadSettings((error) => {
    throw error;
  });
  return openWith(settings, options);
}

/** The same inside an agent, where giving up would send the text unmasked: a mistake is reported and left out. */
export async function openAnyway(options: WeirOptions = {}): Promise<Opened> {
  const settings = loadSettings(warn);
  try {
    return await openWith(settings, options);
  } catch (error) {
    warn(error);
    return openWith(await withoutBadPatterns(settings), options);
  }
}

/** Only the core can tell a bad pattern, and one of them must not take the user's other rules with it. */
async function withoutBadPatterns(settings: Settings): Promise<Settings> {
  const { rules, allow, secrets } = settings;
  async function usable<T>(items: T[] = [], asOption: (item: T) => WeirOptions): Promise<T[]> {
    const tried = await Promise.allSettled(items.map((item) => createWeir(asOption(item))));
    return items.filter((_, index) => tried[index]?.status === "fulfilled");
  }
  return {
    ...settings,
    rules: await usable(rules, (rule) => ({ rules: [rule] })),
    allow: await usable(allow, (pattern) => ({ allow: [pattern] })),
    secrets: await usable(secrets, (secret) => ({ secrets: [secret] })),
  };
}

async function openWith(settings: Settings, options: WeirOptions): Promise<Opened> {
  const { redaction, compression, secrets, rules, allow, exempt, namespace, storeDays } = settings;
  const { maxChars, proseMaxChars, commandChars } = settings;
  const home = homeDirectory();
  const store = fileStore(join(home, "store"), {
    maxBytes: settings.storeMaxBytes,
    ttlMs: storeDays && storeDays * DAY_MS,
  });
  const keep = settings.journal === "metadata" ? "metadata" : "full";
  const journal = batched(fileJournal(join(home, "journal"), { keep }));
  const weir = await createWeir({
    ...{ store, redaction, compression, secrets, rules, allow, exempt, namespace },
    journal: settings.journal === "off" ? null : journal,
    // The server's token is a credential wherever it was set.
    env: { ...process.env, TOOLWEIR_TOKEN: settings.token },
    prose: settings.modelUrl,
    limits: { maxChars, proseMaxChars, commandChars },
    ...options,
  });
  return { weir, store, journal, sessions: fileSessions(join(home, "sessions")), settings, home };
}
