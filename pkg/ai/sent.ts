import { agentOf } from "../agents/api.js";
import type { Weir } from "../types.js";

/** What an entry costs besides its text, in characters: its key, and the map's own share. */
const ENTRY_LENGTH = 128;

const OF_WEIR = new WeakMap<Weir, SentResults>();

/**
 * What each tool result became when it was first sent. The SDK sends a whole conversation on every turn, and a result
 * must keep its bytes for prompt caches, also if a prose service or a store now answers otherwise.
 *
 * Only filtered text is held, up to the input limit in all. The least recently sent goes first, and is filtered anew.
 */
export class SentResults {
  readonly #weir: Weir;
  readonly #texts = new Map<string, string>();
  readonly #pending = new Map<string, Promise<string>>();
  #length = 0;

  private constructor(weir: Weir) {
    this.#weir = weir;
  }

  /** One for each weir, since servers make their middleware and tools anew for every request. */
  static of(weir: Weir): SentResults {
    const sent = OF_WEIR.get(weir) ?? new SentResults(weir);
    OF_WEIR.set(weir, sent);
    return sent;
  }

  /** What `text` became under `name`, which `filter` is asked only the first time, or if it `isNews`. */
  async once(
    name: unknown[],
    text: string,
    filter: (isKnown: boolean) => Promise<string>,
    isNews = false,
  ): Promise<string> {
    const key = this.#keyOf(name, text);
    const known = this.#pending.get(key) ?? this.#recall(key);
    if (known !== undefined && !isNews) return known;
    const pending = filter(known !== undefined);
    this.#pending.set(key, pending);
    const filtered = await pending.finally(() => this.#pending.delete(key));
    this.#keep(key, filtered);
    return filtered;
  }

  /** Notes that `text` is what a call's result became, so that the middleware leaves what `withToolweir` has filtered. */
  noteOwn(session: string | undefined, callId: string | undefined, text: string): void {
    for (const asker of new Set([session, undefined])) this.#keep(this.#keyOf(["own", asker, callId], text), "");
  }

  /** What another session has let pass may hold a value that this one knows. */
  isOwn(session: string | undefined, callId: string | undefined, text: string): boolean {
    return this.#recall(this.#keyOf(["own", session, callId], text)) !== undefined;
  }

  #keyOf(name: unknown[], text: string): string {
    const { digest } = agentOf(this.#weir);
    return digest(JSON.stringify(name)) + digest(text);
  }

  #recall(key: string): string | undefined {
    const text = this.#texts.get(key);
    if (text !== undefined) this.#keep(key, text);
    return text;
  }

  #keep(key: string, text: string): void {
    this.#forget(key);
    this.#texts.set(key, text);
    this.#length += text.length + ENTRY_LENGTH;
    for (const oldest of this.#texts.keys()) {
      if (this.#length <= this.#weir.limits.maxInputBytes) break;
      this.#forget(oldest);
    }
  }

  #forget(key: string): void {
    const text = this.#texts.get(key);
    if (text !== undefined) this.#length -= text.length + ENTRY_LENGTH;
    this.#texts.delete(key);
  }
}
