import type { MaybePromise, SessionStore } from "../types.js";

/** One task's hold on a state. */
export interface StateTurn {
  /** Empty if there is none yet. */
  saved: string;
  /** Saves `state`, if there is one, and lets the next task have its turn. */
  end(state?: string): MaybePromise<void>;
}

/** Keeps states where other processes may want them too. */
export interface StatePlace {
  take(key: string): Promise<StateTurn>;
}

/** A state that synchronous calls have changed, ahead of its place. */
interface Ahead {
  state: string;
  /** How many of those calls are still to be repeated there. */
  waiting: number;
}

/** The host's own store as a place. */
export function placeIn(store: SessionStore): StatePlace {
  return {
    async take(key) {
      const unlock = await store.lock?.(key);
      async function end(state?: string): Promise<void> {
        try {
          if (state !== undefined) await store.set(key, state);
        } finally {
          await unlock?.();
        }
      }
      try {
        const saved = await store.get(key);
        return { saved: typeof saved === "string" ? saved : "", end };
      } catch (error) {
        await end();
        throw error;
      }
    },
  };
}

const OF_TENANTS = "tenant:";

/** The part of `place` that is one tenant's, given a digest of its name, or else the part that is no tenant's. */
export function partOf(place: StatePlace, tenant?: string): StatePlace {
  const isShared = (key: string): boolean => tenant !== undefined || key.startsWith(OF_TENANTS);
  return { take: (key) => place.take(isShared(key) ? `${OF_TENANTS}${tenant ?? ""}:${key}` : key) };
}

/** Hands each session's state to one task at a time, in the order in which they ask. With no place it is the place. */
export class States {
  readonly #place: StatePlace | undefined;
  readonly #limit: number;
  /** Each state as it was last taken or saved. The one that has been quiet longest comes first. */
  readonly #known = new Map<string, string>();
  readonly #ahead = new Map<string, Ahead>();
  /** For each state that a task has: the end of the last turn that was asked for. */
  readonly #queues = new Map<string, Promise<void>>();

  constructor(place: StatePlace | undefined, limit: number) {
    this.#place = place;
    this.#limit = limit;
  }

  /** The latest that this process knows of a state. */
  latest(key: string): string | undefined {
    return this.#ahead.get(key)?.state ?? this.#known.get(key);
  }

  async take(key: string): Promise<StateTurn> {
    const before = this.#queues.get(key);
    let leave = (): void => {};
    const own: Promise<void> = new Promise((resolve) => {
      leave = () => {
        if (this.#queues.get(key) === own) this.#queues.delete(key);
        resolve();
      };
    });
    this.#queues.set(key, own);
    try {
      await before;
      const turn = await this.#place?.take(key);
      const saved = turn?.saved ?? this.#known.get(key) ?? "";
      const end = async (state?: string): Promise<void> => {
        this.#remember(key, state ?? saved);
        try {
          await turn?.end(state);
        } finally {
          leave();
        }
      };
      return { saved, end };
    } catch (error) {
      leave();
      throw error;
    }
  }

  /**
   * A turn for a call that cannot wait, on the latest that this process knows. If a place or another task has the real
   * state, `repeat` is called when the turn ends, to make the same change there.
   */
  takeAtOnce(key: string, repeat: () => Promise<unknown>): StateTurn {
    const saved = this.latest(key) ?? "";
    if (!this.#place && !this.#queues.has(key) && !this.#ahead.has(key)) {
      return { saved, end: (state = saved) => this.#remember(key, state) };
    }
    const end = (state = saved): void => {
      const [ahead, known] = [this.#ahead.get(key) ?? { state, waiting: 0 }, this.#known.get(key)];
      this.#ahead.set(key, Object.assign(ahead, { state, waiting: ahead.waiting + 1 }));
      const settle = (): void => {
        if (--ahead.waiting > 0) return;
        this.#ahead.delete(key);
        // A place that has failed must not take this process's own changes back.
        if (this.#known.get(key) === known) this.#remember(key, ahead.state);
      };
      repeat().then(settle, settle);
    };
    return { saved, end };
  }

  #remember(key: string, state: string): void {
    this.#known.delete(key);
    if (state) this.#known.set(key, state);
    if (this.#known.size > this.#limit) this.#known.delete(this.#known.keys().next().value as string);
  }
}
