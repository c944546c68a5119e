import { Counters, eventJson } from "../activity/counters.js";
import type { EventPlace, Sink } from "../activity/types.js";
import type { Engine } from "../core/engine.js";
import { toJson } from "../core/json.js";
import type { Core } from "../core/runtime.js";
import { fail } from "../errors.js";
import type { Bindings } from "../generated/glue.js";
import type { CompressResult } from "../records/compress.js";
import type { JournalRecord } from "../records/journal.js";
import type { CompressOptions } from "../types.js";
import { memoryJournal } from "./memory.js";
import type { Feed, Journal } from "./types.js";

/** How many sessions are followed in memory. The one that has been quiet longest is forgotten. */
const SESSIONS = 1024;

/** What lives in one instance of the core. */
interface Held {
  trackers: Map<string, Bindings.Tracker>;
  collector?: Bindings.Collector;
}

/** Takes what happens to the sink and the journal. Observation never controls: a failure here reaches no tool call. */
export class Observer implements Feed {
  /** For the calls outside any session. */
  readonly counters: Counters;
  readonly #engine: Engine;
  readonly #sink: Sink | undefined;
  readonly #held = new WeakMap<Core, Held>();
  #journal: Journal | null | undefined;

  constructor(engine: Engine, sink: Sink | undefined, journal: Journal | null | undefined) {
    if (sink !== undefined && typeof sink !== "function") throw fail("invalid_option", "sink: expected a function");
    if (journal && typeof journal.append !== "function") throw fail("invalid_option", "journal: expected a journal");
    this.counters = new Counters(engine);
    this.#engine = engine;
    this.#sink = sink;
    this.#journal = journal;
  }

  get isListening(): boolean {
    return Boolean(this.#sink ?? this.#journal);
  }

  /** Counters whose events go nowhere. */
  spareCounters(): Counters {
    return new Counters(this.#engine);
  }

  open(): Journal | undefined {
    if (this.#journal === undefined) this.#journal = memoryJournal();
    return this.#journal ?? undefined;
  }

  accept(event: unknown, { session, scope }: EventPlace): void {
    const json = eventJson(event);
    const line = this.#engine.call((weir, core) => {
      const held = this.#heldIn(core);
      held.collector ??= new core.api.Collector();
      return weir.foreignRecord(held.collector, core.input(json), session, scope);
    });
    this.#emit(line);
  }

  emitEvent(json: string): void {
    if (this.#journal) quietly(() => this.#append(this.#engine.runtime.call(({ api }) => api.eventRecord(json))));
    this.#send(JSON.parse(json), {});
  }

  /** A text has been compressed. */
  compressed(text: string, options: CompressOptions, result: CompressResult): void {
    quietly(() => {
      const call = (core: Core) => crossing(core, text, options, result);
      if (options.beforeHook) {
        const note = this.#engine.call((weir, core) => weir.filteredNote(...call(core), this.#isFull, Date.now()));
        this.#journal?.shared?.leaveNote(note);
      } else {
        this.#emit(this.#counted((weir, core, ...counts) => weir.callRecords(...call(core), ...counts, Date.now())));
      }
    });
  }

  fetched(alias: number, text: string): void {
    if (!this.#journal) return;
    quietly(() =>
      this.#append(
        this.#counted((weir, core, ...counts) => weir.fetchRecords(alias, core.input(text), ...counts, Date.now())),
      ),
    );
  }

  /** A hook event has been handled. */
  async hooked(handled: Bindings.Handled, core: Core, at: number | undefined): Promise<void> {
    if (!this.isListening) return;
    const call = <T>(work: (weir: Bindings.Weir) => T): T => this.#engine.call(work, core);
    let lines = "";
    try {
      const fit = (note: string): number => call((weir) => handled.noteFit(weir, core.input(note), at ?? Date.now()));
      const note = this.#journal?.shared?.takeNote(fit);
      const session = call((weir) => handled.session(weir));
      await this.withTracker(session, core, (tracker) => {
        lines = call((weir) => tracker.observe(weir, handled, note, this.#isFull, at ?? Date.now()));
        // Before the next process has its turn, so that sequence numbers follow the journal's order.
        quietly(() => this.#append(lines));
      });
    } catch {
      // The event goes unrecorded.
    }
    this.#sendAll(lines);
  }

  async withTracker(session: string, core: Core, use: (tracker: Bindings.Tracker) => void): Promise<void> {
    const { runtime } = this.#engine;
    const resume = (saved: string): Bindings.Tracker => runtime.call(() => new core.api.Tracker(session, saved), core);
    const { shared } = this.#journal ?? {};
    if (shared) {
      return shared.withSession(session, (saved) => {
        const tracker = resume(saved);
        use(tracker);
        const next = runtime.call(() => tracker.save(), core);
        tracker.free();
        return next;
      });
    }
    const { trackers } = this.#heldIn(core);
    const tracker = trackers.get(session) ?? resume("");
    trackers.delete(session);
    trackers.set(session, tracker);
    for (const [quietest, forgotten] of trackers.size > SESSIONS ? trackers : []) {
      trackers.delete(quietest);
      forgotten.free();
      break;
    }
    use(tracker);
  }

  get #isFull(): boolean {
    return this.#journal?.keep !== "metadata";
  }

  #heldIn(core: Core): Held {
    const held = this.#held.get(core) ?? { trackers: new Map() };
    this.#held.set(core, held);
    return held;
  }

  /** Numbers one whole call: a start and a terminal. */
  #counted(make: (weir: Bindings.Weir, core: Core, invocations: number, events: number) => string): string {
    const { counters } = this;
    const lines = this.#engine.call((weir, core) => make(weir, core, counters.invocations, counters.events));
    counters.invocations += 1;
    counters.events += 2;
    return lines;
  }

  #emit(lines: string): void {
    quietly(() => this.#append(lines));
    this.#sendAll(lines);
  }

  #append(lines: string): void {
    if (!this.#journal || !lines) return;
    const kept = this.#isFull ? lines : this.#engine.runtime.call((core) => core.api.metadataOf(core.input(lines)));
    this.#journal.append(kept);
  }

  #sendAll(lines: string): void {
    for (const line of this.#sink ? lines.split("\n").filter(Boolean) : []) {
      const { event, session, scope }: JournalRecord = JSON.parse(line);
      if (event) this.#send(event, { session, scope });
    }
  }

  #send(...delivery: Parameters<Sink>): void {
    quietly(() => {
      const pending = this.#sink?.(...delivery);
      if (typeof pending === "object") Promise.resolve(pending).catch(() => {});
    });
  }
}

/** A call, its input and its output for the core: only as much of each text as a record can use. */
function crossing(core: Core, text: string, options: CompressOptions, result: CompressResult) {
  const { command, exitCode, toolName, beforeHook, startedAtMs = Date.now() } = options;
  const length = core.api.recordTextBound() + 1;
  const isCut = beforeHook !== undefined && text.length > beforeHook.sentChars;
  const sent = isCut
    ? core.api.estimateTokens(core.input(text.slice(0, beforeHook.sentChars)))
    : result.original_tokens;
  const call = toJson({
    operation: toolName?.trim() || "compress",
    command: command?.slice(0, length),
    exitCode,
    startedAt: Math.round(startedAtMs),
    result: { ...result, original_tokens: sent, compressed: "" },
  });
  // A note is known by the end of its text.
  const output = beforeHook ? result.compressed.slice(-length) : result.compressed.slice(0, length);
  return [call, core.input(text.slice(0, length)), core.input(output)] as const;
}

function quietly(work: () => void): void {
  try {
    work();
  } catch {
    // Observation never controls.
  }
}
