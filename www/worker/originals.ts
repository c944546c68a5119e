/** Searches the originals, which hold the lines that were left out, and which only their store has. */
import type { Alias } from "../../pkg/types.js";

/** How much is held, in characters. The latest calls come first. */
const MAX_LENGTH = 64 << 20;

/** As many as a browser asks one server for at a time, beside a stream. */
const AT_ONCE = 4;

const folded = (text: string): string => text.toLowerCase().replaceAll("ς", "σ");

export class Originals {
  readonly #load: (alias: Alias) => Promise<string | undefined>;
  /** Each in lower case. One that is gone is empty. */
  readonly #texts = new Map<Alias, Promise<string | undefined>>();
  #length = 0;

  constructor(load: (alias: Alias) => Promise<string | undefined>) {
    this.#load = load;
  }

  /** Those of `aliases` that hold `search`, and how many could not be looked into. */
  async holding(aliases: Alias[], search: string): Promise<{ found: Alias[]; unread: number }> {
    const [left, sought, found] = [aliases.values(), folded(search), [] as Alias[]];
    let unread = 0;
    const work = async (): Promise<void> => {
      for (const alias of left) {
        const text = await this.#text(alias);
        if (!text) unread++;
        else if (text.includes(sought)) found.push(alias);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    return { found, unread };
  }

  #text(alias: Alias): Promise<string | undefined> | undefined {
    if (!this.#texts.has(alias) && this.#length < MAX_LENGTH) {
      const keep = (text = ""): string => {
        this.#length += text.length;
        return folded(text);
      };
      const retryLater = (): undefined => void this.#texts.delete(alias);
      this.#texts.set(alias, this.#load(alias).then(keep, retryLater));
    }
    return this.#texts.get(alias);
  }
}
