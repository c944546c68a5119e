import { decoded, encodingOf } from "../core/decode.js";
import { codeOf } from "../errors.js";
import type { CompressOptions, Ends, Weir } from "../types.js";

/** Collects a command's output: all of it up to the input limit, and past that only its two ends. */
export class Capture {
  readonly #weir: Weir;
  #chunks: Buffer[] = [];
  #size = 0;
  /** Set once the limit is passed; `#chunks` is then the tail. */
  #head: Buffer | undefined;

  constructor(weir: Weir) {
    this.#weir = weir;
  }

  add(chunk: Buffer): void {
    const { maxInputBytes, endBytes } = this.#weir.limits;
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size <= maxInputBytes) return;
    const held = Buffer.concat(this.#chunks);
    this.#head ??= Buffer.from(held.subarray(0, endBytes));
    this.#chunks = [held.subarray(-endBytes)];
  }

  /** What the model should read. `options` may depend on the output. */
  async filtered(options: CompressOptions | ((text: string) => CompressOptions)): Promise<string> {
    const bytes = Buffer.concat(this.#chunks.splice(0));
    const encoding = endsInUtf8(bytes) ? "utf-8" : encodingOf(this.#head ?? bytes);
    const text = decoded(bytes, encoding);
    const compress = async (text: string, more?: CompressOptions): Promise<string> => {
      const chosen = typeof options === "function" ? options(text) : options;
      return (await this.#weir.compress(text, { ...chosen, ...more })).compressed;
    };
    // An excerpt is recorded like any output, but never stored: an alias would pass it off as the original.
    const excerpt = (of: string | Ends): Promise<string> => compress(this.#weir.excerpt(of), { lossless: true });
    if (this.#head) return excerpt({ head: decoded(this.#head, encoding), tail: text, size: this.#size });
    try {
      return await compress(text);
    } catch (error) {
      // Bytes that are not UTF-8 grow when they are decoded.
      if (codeOf(error) !== "too_large") throw error;
      return excerpt(text);
    }
  }
}

/** After `cat utf16.log; make`, the byte order mark at the start does not speak for the rest, which must stay readable. */
function endsInUtf8(bytes: Buffer): boolean {
  return bytes.at(-1) === 0x0a && bytes.at(-2) !== 0;
}
