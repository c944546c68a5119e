import { Counters, eventJson } from "../activity/counters.js";
import type { Parents } from "../activity/frame.js";
import type { EventPlace, Sink } from "../activity/types.js";
import type { Engine } from "../core/engine.js";
import { toJson } from "../core/json.js";
import type { Core } from "../core/runtime.js";
import { fail } from "../errors.js";
import type { Bindings } from "../generated/glue.js";
import type { ActivityEvent, Invocation } from "../records/activity.js";
import type { CompressResult } from "../records/compress.js";
import type { JournalRecord } from "../records/journal.js";
import type { CompressOptions, WeirOptions } from "../types.js";
import { memoryJournal } from "./memory.js";
import { Tally } from "./tally.js";
import type { Feed, Journal } from "./types.js";

/** When a task runs and what is kept of it; see `Observation` in `src/journal/tracker.rs`. */
interface Observation {
  now: number;
  records: boolean;
  metadataOnly: boolean;
}

/** Makes one call's records, which go on from these counts. */
type Maker = (weir: Bindings.Weir, core: Core, invocations: number, events: number) => string;

/** The most that the core counts. */
const MAX_COUNT = 2 ** 31;

/** One call of `compress` on its way to the journal. */
interface Watch {
  /** What the core needs to record it itself; see `CallOptions` in `src/journal/tracker.rs`. */
  call: object | undefined;
  /** Takes those records. */
  record(lines: string): void;
  done(text: string, result: CompressResult): void;
}

/** Takes what happens to the sink and the journal. Observation never controls: a failure here reaches no tool call. */
export class Observer implements Feed {
  /** For the calls outside any session. */
  readonly counters: Counters;
  readonly #engine: Engine;
  readonly #sink: Sink | undefined;
  readonly #collectors = new WeakMap<Core, Bindings.Collector>();
  /** Whether prompts, answers and commands stay out of sessions' state. */
  readonly keepsOnlyMetadata: boolean;
  readonly tally = new Tally();
  readonly #parents: Parents;
  readonly #later: (work: () => void) => unknown;
  #journal: Journal | null | undefined;

  constructor(engine: Engine, options: WeirOptions, parents: Parents) {
    const { sink, journal, statePlace, keepsOnlyMetadata, later = (work) => work() } = options;
    if (sink !== undefined && typeof sink !== "function") throw fail("invalid_option", "sink: expected a function");
    if (journal && typeof journal.append !== "function") throw fail("invalid_option", "journal: expected a journal");
    this.counters = new Counters(engine);
    this.#engine = engine;
    this.#sink = sink;
    this.#journal = journal;
    this.#parents = parents;
    this.#later = later;
    this.keepsOnlyMetadata = keepsOnlyMetadata ?? (journal ? journal.keep === "metadata" : statePlace !== undefined);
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
      const collector = this.#collectors.get(core) ?? new core.api.Collector();
      this.#collectors.set(core, collector);
      return weir.foreignRecord(collector, core.input(json), session, scope);
    });
    this.emit(line);
  }

  /** A wrapped call's terminal takes what the `inner` records of its one `compress` say of its result. */
  emitEvent(json: string, inner?: string): void {
    if (inner) {
      const own: JournalRecord = JSON.parse(inner.trimEnd().split("\n").at(-1) ?? "");
      const event: ActivityEvent = { ...JSON.parse(json), report: own.event?.report };
      this.emit(`${JSON.stringify({ ...own, at: event.observed_at, event })}\n`);
      return;
    }
    if (this.#journal) quietly(() => this.#append(this.#engine.runtime.call(({ api }) => api.eventRecord(json))));
    this.#send(JSON.parse(json), {});
  }

  observation(now = Date.now()): Observation {
    return { now: wholeNumber(now), records: this.isListening, metadataOnly: this.keepsOnlyMetadata };
  }

  /** Follows a call of `compress` that begins now. In a session, or before a hook, the core makes its records. */
  watch(options: CompressOptions | undefined): Watch {
    const { startedAtMs = Date.now(), beforeHook, session } = options ?? {};
    const around = this.#parents.getStore();
    const record = (lines: string): void => (around ? around.hold(lines, this) : this.emit(lines));
    if (session || beforeHook) {
      const sentChars = beforeHook && wholeNumber(Math.min(beforeHook.sentChars, MAX_COUNT));
      const call = { observation: this.observation(), startedAt: wholeNumber(startedAtMs), beforeHook: sentChars };
      return { call, record, done() {} };
    }
    const done = (text: string, result: CompressResult): void => {
      const [call, now] = [(core: Core) => crossing(core, text, { ...options, startedAtMs }, result), Date.now()];
      const made: Maker = (weir, core, ...counts) => weir.callRecords(...call(core), ...counts, now);
      const work = (): void =>
        quietly(() => record(around ? this.#engine.call((weir, core) => made(weir, core, 0, 0)) : this.#counted(made)));
      this.#later(work);
    };
    return { call: undefined, record, done: this.isListening ? done : () => {} };
  }

  /** Takes records that were made apart. Each call outside any session gets its id and its numbers here. */
  emitApart(lines: string): void {
    const calls = new Map<string, Invocation>();
    const numbered = (line: string): string => {
      const record: JournalRecord = JSON.parse(line);
      if (!record.event || record.scope) return `${line}\n`;
      const call = calls.get(record.event.invocation_id) ?? this.counters.invocation();
      calls.set(record.event.invocation_id, call);
      const event = { ...record.event, ...call, event_sequence: ++this.counters.events };
      return `${JSON.stringify({ ...record, event })}\n`;
    };
    if (lines) quietly(() => this.emit(lines.trimEnd().split("\n").map(numbered).join("")));
  }

  fetched(alias: number, text: string): void {
    if (!this.#journal) return;
    quietly(() => {
      const lines = this.#counted((weir, core, ...counts) =>
        weir.fetchRecords(alias, core.input(text), ...counts, Date.now()),
      );
      this.tally.addFetch(lines);
      this.#append(lines);
    });
  }

  /** Takes whole lines of records. */
  emit(lines: string): void {
    this.tally.add(lines);
    quietly(() => this.#append(lines));
    this.#sendAll(lines);
  }

  get #isFull(): boolean {
    return this.#journal?.keep !== "metadata";
  }

  /** Numbers one whole call: a start and a terminal. */
  #counted(make: Maker): string {
    const { counters } = this;
    const lines = this.#engine.call((weir, core) => make(weir, core, counters.invocations, counters.events));
    counters.invocations += 1;
    counters.events += 2;
    return lines;
  }

  #append(lines: string): void {
    if (!this.#journal || !lines) return;
    const kept = this.#isFull ? lines : this.#engine.runtime.call((core) => core.api.metadataOf(core.input(lines)));
    this.#journal.append(kept);
  }

  #sendAll(lines: string): void {
    for (const line of this.#sink ? lines.split("\n").filter(Boolean) : []) {
      const { event, session, scope, call_id: callId }: JournalRecord = JSON.parse(line);
      if (event) this.#send(event, { session, scope, ...(callId && { callId }) });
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
  const { command, exitCode, toolName, callId, startedAtMs = Date.now() } = options;
  const length = core.api.recordTextBound() + 1;
  const call = toJson({
    operation: toolName?.trim() || "compress",
    callId,
    command: command?.slice(0, length),
    exitCode,
    startedAt: Math.round(startedAtMs),
    result: { ...result, compressed: "" },
  });
  return [call, core.input(text.slice(0, length)), core.input(result.compressed.slice(0, length))] as const;
}

/** A time or a count as the core reads it. One that is no number must not fail the call that it only describes. */
function wholeNumber(value: number): number {
  return Math.min(Math.max(Math.round(value) || 0, 0), Number.MAX_SAFE_INTEGER);
}

function quietly(work: () => void): void {
  try {
    work();
  } catch {
    // Observation never controls.
  }
}
