import type { Weir } from "../types.js";

/** Far more calls than wait for their result at once. One whose result never comes is forgotten in the end. */
const OPEN_RUNS = 4096;

const OF_WEIR = new WeakMap<Weir, Runs>();

/** When a call began, in epoch milliseconds, and how long its tool ran, if that is known. */
export interface Run {
  startedAt: number;
  durationMs?: number;
}

/** The calls that this process has seen made, until their results are filtered. Such a result is news. */
export class Runs {
  /** Some models repeat their ids, so each has a list. */
  readonly #open = new Map<string, Run[]>();

  /** One for each weir, since servers make their middleware and tools anew for every request. */
  static of(weir: Weir): Runs {
    const runs = OF_WEIR.get(weir) ?? new Runs();
    OF_WEIR.set(weir, runs);
    return runs;
  }

  add(session: string | undefined, id: string | undefined, run: Run): void {
    const key = JSON.stringify([session, id]);
    this.#open.set(key, [...(this.#open.get(key) ?? []).slice(-OPEN_RUNS), run]);
    if (this.#open.size > OPEN_RUNS) this.#open.delete(this.#open.keys().next().value as string);
  }

  /** Takes out a call whose tool has run here or, with `isAsked`, one that a middleware has only seen asked for. */
  take(session: string | undefined, id: string | undefined, isAsked = false): Run | undefined {
    const key = JSON.stringify([session, id]);
    const runs = this.#open.get(key) ?? [];
    const at = runs.findLastIndex(({ durationMs }) => (durationMs === undefined) === isAsked);
    const [run] = at < 0 ? [] : runs.splice(at, 1);
    if (runs.length === 0) this.#open.delete(key);
    return run;
  }
}
