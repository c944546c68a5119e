import { Counters, eventJson } from "../activity/counters.js";
import type { EventPlace, Sink } from "../activity/types.js";
import type { Engine } from "../core/engine.js";
import { toJson } from "../core/json.js";
import type { Core } from "../core/runtime.js";
import { fail } from "../errors.js";
import type { Bindings } from "../generated/glue.js";
import type { CompressResult } from "../records/compress.js";
import type { JournalRecord } from "../records/journal.js";
import type { CompressOptions, WeirOptions } from "../types.js";
import { memoryJournal } from "./memory.js";
import type { Feed, Journal } from "./types.js";

/** When a task runs and what is kept of it; see `Observation` in `src/journal/tracker.rs`. */
interface Observation {
  now: number;
  records: boolean;
  metadataOnly: boolean;
}

/** The most that the core counts. */
const MAX_COUNT = 2 ** 31;

/** Whether the core makes a call's records itself, since its session numbers them or a hook reports them. */
export const isRecordedInCore = (options: CompressOptions | undefined): boolean =>
  Boolean(options?.session || options?.beforeHook);

/** Takes what happens to the sink and the journal. Observation never controls: a failure here reaches no tool call. */
export class Observer implements Feed {
  /** For the calls outside any session. */
  readonly counters: Counters;
  readonly #engine: Engine;
  readonly #sink: Sink | undefined;
  readonly #collectors = new WeakMap<Core, Bindings.Collector>();
  /** Whether prompts, answers and commands stay out of sessions' state. */
  readonly keepsOnlyMetadata: boolean;
  #journal: Journal | null | undefined;

  constructor(engine: Engine, { sink, journal, statePlace }: WeirOptions) {
    if (sink !== undefined && typeof sink !== "function") throw fail("invalid_option", "sink: expected a function");
    if (journal && typeof journal.append !== "function") throw fail("invalid_option", "journal: expected a journal");
    this.counters = new Counters(engine);
    this.#engine = engine;
    this.#sink = sink;
    this.#journal = journal;
    this.keepsOnlyMetadata = journal ? journal.keep === "metadata" : statePlace !== undefined;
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

  emitEvent(json: string): void {
    if (this.#journal) quietly(() => this.#append(this.#engine.runtime.call(({ api }) => api.eventRecord(json))));
    this.#send(JSON.parse(json), {});
  }

  observation(now = Date.now()): Observation {
    return { now: wholeNumber(now), records: this.isListening, metadataOnly: this.keepsOnlyMetadata };
  }

  /** What the core needs to record a call itself; see `CallOptions` in `src/facade/sessions.rs`. */
  callOptions(options: CompressOptions | undefined): object | undefined {
    if (!isRecordedInCore(options)) return undefined;
    const { startedAtMs = Date.now(), beforeHook } = options ?? {};
    return {
      observation: this.observation(),
      startedAt: wholeNumber(startedAtMs),
      beforeHook: beforeHook && wholeNumber(Math.min(beforeHook.sentChars, MAX_COUNT)),
    };
  }

  /** A text has been compressed outside any session. */
  compressed(text: string, options: CompressOptions, result: CompressResult): void {
    quietly(() => {
      const call = (core: Core) => crossing(core, text, options, result);
      this.emit(this.#counted((weir, core, ...counts) => weir.callRecords(...call(core), ...counts, Date.now())));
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

  /** Takes whole lines of records. */
  emit(lines: string): void {
    quietly(() => this.#append(lines));
    this.#sendAll(lines);
  }

  get #isFull(): boolean {
    return this.#journal?.keep !== "metadata";
  }

  /** Numbers one whole call: a start and a terminal. */
  #counted(make: (weir: Bindings.Weir, core: Core, invocations: number, events: number) => string): string {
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
  const { command, exitCode, toolName, startedAtMs = Date.now() } = options;
  const length = core.api.recordTextBound() + 1;
  const call = toJson({
    operation: toolName?.trim() || "compress",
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
