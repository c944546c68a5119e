import type { EventPlace } from "../activity/types.js";
import type { StatePlace } from "../core/states.js";
import type {
  CallDetail,
  JournalRecord,
  Keep,
  RowPage,
  RowQuery,
  SessionInfo,
  Stats,
  StatsQuery,
} from "../records/journal.js";
import type { Alias } from "../types.js";
import type { Tally } from "./tally.js";

/** A record as it is read. `seq` grows in the journal's order, with holes. */
export interface NumberedRecord extends JournalRecord {
  seq: number;
}

/** Also the body of `GET /poll`. */
export interface JournalPage {
  records: NumberedRecord[];
  /** The `after` of the next page. */
  next: number;
  /** Whether records after `after` were deleted before they could be read. */
  gap: boolean;
  /** Whether the next page is there already. */
  more: boolean;
}

/** Keeps records: `memoryJournal()`, or `fileJournal(dir)` from `toolweir/node`. */
export interface Journal {
  readonly keep: Keep;
  /** The records that came after the one whose `seq` is `after`, about 1 MiB at a time. */
  read(after?: number): JournalPage;
  /** Deletes every record. */
  clear(): void;
  /** @internal Takes whole lines. */
  append(lines: string): void;
  /** @internal Set when other processes write to the journal too: their sessions' state lies beside its records. */
  readonly states?: StatePlace | undefined;
}

export interface JournalOptions {
  /** `metadata` keeps no argument, output, prompt or answer. By default `full`. */
  keep?: Keep | undefined;
  /** Past this, the oldest records go. By default 128 MiB in files, and 8 MiB in memory. */
  maxBytes?: number | undefined;
}

/** Folds records into what a viewer shows. */
export interface Timeline {
  /** Takes records, or whole lines of a journal. A bad one is skipped; one taken before changes nothing. */
  add(records: string | Uint8Array | JournalRecord[]): { read: number; skipped: number };
  sessions(): SessionInfo[];
  rows(query?: RowQuery): RowPage;
  call(invocationId: string): CallDetail | undefined;
  /** Days are the reader's own, unless `utcOffsetMinutes` says otherwise. */
  stats(query?: StatsQuery): Stats;
  /** Gives the memory back at once, not when the garbage collector gets to it. The timeline is then empty. */
  clear(): void;
}

export interface JournalApi {
  timeline(options?: Pick<JournalOptions, "keep">): Timeline;
  /** The `<context>` block of a session, with those of its aliases that can still be fetched. */
  hookContext(sessionId: string): Promise<string>;
  /** Counts a fetch by a model against what `alias` saved. Where a hook sees the same fetch, it counts once. */
  recordFetch(alias: Alias | string, text: string): void;
  /** @internal For the event routes. */
  readonly feed: Feed;
}

/** @internal */
export interface Feed {
  /** The journal. A weir that was given none starts one in memory; one that was given `null` has none. */
  open(): Journal | undefined;
  /** Records another process's event, masked again, or throws with the collector's code. */
  accept(event: unknown, place: EventPlace): void;
  readonly tally: Tally;
}
