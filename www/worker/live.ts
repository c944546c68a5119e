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
  /** Records were deleted, and what follows is all that the journal has. */
  gap(): void;
  connection(state: Connection): void;
}

interface Page {
  records: object[];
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
  #after = 0;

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

  async original(alias: Alias): Promise<string | undefined> {
    const response = await this.#get(`get?id=${alias}&peek`).catch(() => undefined);
    return response?.ok ? response.text() : undefined;
  }

  /** `EventSource` cannot send a token, so the stream too is read through `fetch`. */
  #get(path: string, signal = AbortSignal.timeout(SILENCE_MS)): Promise<Response> {
    const headers = this.token ? { authorization: `Bearer ${this.token}` } : undefined;
    return fetch(new URL(path, this.#base), { headers, signal, cache: "no-store" });
  }

  async #poll(): Promise<Connection> {
    for (;;) {
      const response = await this.#get(`poll?after=${this.#after}`);
      if (!response.ok) return response.status === 401 ? "unauthorized" : "offline";
      const page: Page = await response.json();
      if (page.gap) this.#gap();
      this.#listener.records(page.records.map((record) => `${JSON.stringify(record)}\n`).join(""));
      this.#after = page.next;
      if (!page.more) return "polling";
    }
  }

  /** Reads until the stream drops, and says whether it ever opened. */
  async #stream(): Promise<boolean> {
    const stop = new AbortController();
    let watchdog = setTimeout(() => stop.abort(), OPENING_MS);
    let [opened, rest] = [false, ""];
    try {
      const response = await this.#get(`events?after=${this.#after}`, stop.signal);
      if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream")) return false;
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        if (!opened) this.#listener.connection("streaming");
        opened = true;
        clearTimeout(watchdog);
        watchdog = setTimeout(() => stop.abort(), SILENCE_MS);
        const messages = (rest + next.value).split("\n\n");
        rest = messages.pop() ?? "";
        this.#take(messages);
      }
    } catch {
      // A drop. The poll that follows tells whether the server is gone.
    } finally {
      clearTimeout(watchdog);
      stop.abort();
    }
    return opened;
  }

  #take(messages: string[]): void {
    let lines = "";
    for (const message of messages) {
      const field = (name: string): string | undefined =>
        message
          .split("\n")
          .find((line) => line.startsWith(`${name}: `))
          ?.slice(name.length + 2);
      if (field("event") === "gap") {
        lines = "";
        this.#gap();
      } else if (field("id")) {
        lines += `${field("data")}\n`;
        this.#after = Number(field("id"));
      }
    }
    this.#listener.records(lines);
  }

  #gap(): void {
    if (this.#after > 0) this.#listener.gap();
    this.#after = 0;
  }
}
