/** Follows a server's journal: as a stream where one gets through, else by polling. */
import type { Alias } from "../../pkg/types.js";
import type { Connection } from "../protocol.js";

const POLL_MS = 1000;

/** The server writes a comment at once. A proxy that holds that back would hold records back too. */
const OPENING_MS = 3000;

/** More than two of the server's heartbeats. */
const SILENCE_MS = 40_000;

/** How long to poll before a stream is tried again. */
const POLLING_MS = 30_000;

/** Over HTTP/1.1 a browser has six connections to a host for all its tabs, and a stream keeps one for good. */
const STREAMING_TABS = 3;

export interface Listener {
  records(lines: string): void;
  /** Records were deleted, or the journal is another one. What follows is all that it has. */
  gap(isReplaced: boolean): void;
  connection(state: Connection): void;
}

interface Page {
  records: { seq: number }[];
  next: number;
  gap: boolean;
  more: boolean;
}

/** Runs `stream`, unless enough other tabs have one. */
async function withConnection(stream: () => Promise<boolean>): Promise<boolean> {
  // A page that came over plain HTTP from another machine has no locks.
  if (!navigator.locks) return stream();
  for (let slot = 0; slot < STREAMING_TABS; slot++) {
    const opened = await navigator.locks
      .request(`toolweir-stream-${slot}`, { ifAvailable: true }, async (lock) => lock && stream())
      // A browser that allows no storage refuses locks too.
      .catch(() => false);
    if (opened !== null) return opened;
  }
  return false;
}

export class Feed {
  token: string | undefined;
  readonly #base: string;
  readonly #listener: Listener;
  /** The last record, and where to ask for it again. Each request starts with it, since another journal has the same numbers. */
  #last: { seq: number; json: string; after: number } | undefined;
  #expectsLast = false;

  constructor(base: string, listener: Listener) {
    this.#base = base;
    this.#listener = listener;
  }

  /** Never ends. Each round goes on after the last record that came, by either route. */
  async follow(): Promise<never> {
    for (let streamAt = 0; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
      const state = await this.#poll().catch((): Connection => "offline");
      if (state === "polling" && Date.now() >= streamAt) {
        if (await withConnection(() => this.#stream())) continue;
        streamAt = Date.now() + POLLING_MS;
      }
      if (state !== "polling") streamAt = 0;
      this.#listener.connection(state);
    }
  }

  async isAdmitted(): Promise<boolean> {
    return (await this.#get("v1/info").catch(() => undefined))?.status !== 401;
  }

  /** `undefined` means that it is gone. If the server cannot say, this throws. */
  async original(alias: Alias): Promise<string | undefined> {
    const response = await this.#get(`get?id=${alias}&peek`);
    if (!response.ok && response.status !== 404) throw new Error(`the server answered ${response.status}`);
    return response.ok ? response.text() : undefined;
  }

  /** What `/v1/info` says of the server's settings, if it can be asked. */
  async settings(): Promise<Record<string, unknown> | undefined> {
    return (await (await this.#get("v1/info").catch(() => undefined))?.json().catch(() => undefined))?.settings;
  }

  /** `EventSource` cannot send a token, so the stream too is read through `fetch`. */
  #get(path: string, signal = AbortSignal.timeout(SILENCE_MS)): Promise<Response> {
    const headers = this.token ? { authorization: `Bearer ${this.token}` } : undefined;
    return fetch(new URL(path, this.#base), { headers, signal, cache: "no-store" });
  }

  /** Where a request starts. */
  #resume(): number {
    this.#expectsLast = this.#last !== undefined;
    return this.#last?.after ?? 0;
  }

  async #poll(): Promise<Connection> {
    for (let after = this.#resume(); ; ) {
      const response = await this.#get(`poll?after=${after}`);
      if (!response.ok) return response.status === 401 ? "unauthorized" : "offline";
      const page: Page = await response.json();
      if (page.gap) this.#gap(false);
      const isSame = this.#add(page.records.map((record) => [record.seq, JSON.stringify(record)]));
      if (!isSame || (this.#expectsLast && !page.more)) {
        this.#gap(true);
        after = 0;
      } else if (page.more) after = page.next;
      else return "polling";
    }
  }

  /** Reads until the stream drops, and says whether it ever opened. */
  async #stream(): Promise<boolean> {
    const stop = new AbortController();
    let watchdog = setTimeout(() => stop.abort(), OPENING_MS);
    let [opened, rest] = [false, ""];
    try {
      const response = await this.#get(`events?after=${this.#resume()}`, stop.signal);
      if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream")) return false;
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        if (!opened) this.#listener.connection("streaming");
        opened = true;
        clearTimeout(watchdog);
        watchdog = setTimeout(() => stop.abort(), SILENCE_MS);
        const messages = (rest + next.value).split("\n\n");
        rest = messages.pop() ?? "";
        if (!this.#take(messages)) break;
      }
    } catch {
      // A drop. The poll that follows tells whether the server is gone.
    } finally {
      clearTimeout(watchdog);
      stop.abort();
    }
    return opened;
  }

  /** Says whether the stream is of the journal that was read so far. If not, the poll that follows starts anew. */
  #take(messages: string[]): boolean {
    let records: [number, string][] = [];
    for (const message of messages) {
      const field = (name: string): string | undefined =>
        message
          .split("\n")
          .find((line) => line.startsWith(`${name}: `))
          ?.slice(name.length + 2);
      if (field("event") === "gap") {
        records = [];
        this.#gap(false);
      } else if (field("id")) records.push([Number(field("id")), field("data") ?? ""]);
    }
    return this.#add(records);
  }

  /** Hands records on, unless the first should have been the last one again, and is not. */
  #add(records: [seq: number, json: string][]): boolean {
    if (this.#expectsLast && records.length > 0) {
      if (records.shift()?.[1] !== this.#last?.json) return false;
      this.#expectsLast = false;
    }
    for (const [seq, json] of records) this.#last = { seq, json, after: this.#last?.seq ?? 0 };
    this.#listener.records(records.map(([, json]) => `${json}\n`).join(""));
    return true;
  }

  #gap(isReplaced: boolean): void {
    if (this.#last) this.#listener.gap(isReplaced);
    [this.#last, this.#expectsLast] = [undefined, false];
  }
}
