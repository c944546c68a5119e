import { resolve } from "node:path";
import { inCore, nodeFiles } from "../core/node-files.js";
import { fail } from "../errors.js";
import { sessionsIn } from "./file-sessions.js";
import { checkedOptions } from "./memory.js";
import type { Journal, JournalOptions } from "./types.js";

export interface FileJournalOptions extends JournalOptions {
  /** Older records go. By default 30 days. */
  maxAgeMs?: number | undefined;
}

/** A journal in numbered files of lines, which any number of processes can write to at once. */
export function fileJournal(directory: string, options: FileJournalOptions = {}): Journal {
  const [folder, { keep }] = [resolve(directory), checkedOptions(options, Number.POSITIVE_INFINITY)];
  const { maxBytes, maxAgeMs } = options;
  if (maxAgeMs !== undefined && !(maxAgeMs > 0)) throw fail("invalid_option", "maxAgeMs: expected a positive number");
  const call = inCore(({ api }) => new api.FileJournal(nodeFiles, folder, maxBytes ?? 0, maxAgeMs ?? 0));
  const sessions = sessionsIn(inCore(() => call((journal) => journal.sessions())));
  return {
    keep,
    append: (lines) => call((journal, core) => journal.append(core.input(lines))),
    read: (after = 0) => JSON.parse(call((journal) => journal.read(after))),
    clear: () => call((journal) => journal.clear()),
    states: sessions,
  };
}
