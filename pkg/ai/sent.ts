import { agentOf } from "../agents/api.js";
import type { Weir } from "../types.js";

/** What an entry costs besides its text, in characters: its key, and the map's own share. */
const ENTRY_LENGTH = 128;

const OF_WEIR = new WeakMap<Weir, SentTexts>();

/**
 * What each tool result became when it was first sent. The SDK sends a whole conversation on every turn, and a result
 * must keep its bytes for prompt caches, also if a prose service or a store now answers otherwise. It is recorded once.
 *
 * Only filtered text is held, up to the input limit in all. The least recently sent goes first, and is filtered anew.
 */
export class SentTexts {
  readonly #weir: Weir;
  readonly #texts = new Map<string, string>();
  #length = 0;

  private constructor(weir: Weir) {
    this.#weir = weir;
  }

  /** One for each weir, since servers make their middleware and tools anew for every request. */
  static of(weir: Weir): SentTexts {
    const sent = OF_WEIR.get(weir) ?? new SentTexts(weir);
    OF_WEIR.set(weir, sent);
    return sent;
  }

  /** What `text` of this call became with these `settings`, which `filter` is asked only the first time. */
  async once(callId: string, settings: object, text: string, filter: () => Promise<string>): Promise<string> {
    const { digest } = agentOf(this.#weir);
    const keyOf = (textDigest: string, settings?: object): string =>
      digest(JSON.stringify([callId, textDigest, settings]));
    const textDigest = digest(text);
    // `withToolweir` has filtered it, and now the middleware meets it.
    if (this.#recall(keyOf(textDigest)) !== undefined) return text;
    const key = keyOf(textDigest, settings);
    const known = this.#recall(key);
    if (known !== undefined) return known;
    const filtered = await filter();
    this.#keep(key, filtered);
    this.#keep(keyOf(digest(filtered)), "");
    return filtered;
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
