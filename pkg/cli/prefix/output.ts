import type { CompressOptions, Weir } from "../../types.js";
import { Capture } from "../capture.js";
import { LiveOutput, stdoutFileSize, writeOut } from "./live.js";

/** Most commands end sooner, and are spared the cost of a stream. */
const HOLD_FOR_FILE_MS = 150;

/** What goes into a pipe cannot be taken back, so it is held longer; but a watcher has to be heard in the end. */
const HOLD_FOR_PIPE_MS = 10_000;

/**
 * A command's output on its way to the client. It is held for a moment, then shown masked as it comes, and at the end
 * replaced by its compressed form.
 */
export class CommandOutput {
  readonly #weir: Weir;
  readonly #timer: NodeJS.Timeout;
  readonly #isFile = stdoutFileSize() !== undefined;
  /** Missing once the output is to stay as it was shown. */
  #capture: Capture | undefined;
  /** Missing once more has come than a pipe is ever sent: an excerpt will stand for it. */
  #held: Buffer[] | undefined = [];
  #heldBytes = 0;
  #isDue = false;
  #live: LiveOutput | undefined;

  constructor(weir: Weir) {
    this.#weir = weir;
    this.#capture = new Capture(weir);
    this.#timer = setTimeout(() => this.#show(), this.#isFile ? HOLD_FOR_FILE_MS : HOLD_FOR_PIPE_MS);
  }

  add(chunk: Buffer): void {
    this.#capture?.add(chunk);
    this.#held?.push(chunk);
    this.#heldBytes += chunk.length;
    if (this.#isDue || (this.#isFile && this.#heldBytes > this.#weir.limits.maxInputBytes)) this.#show();
    else if (this.#heldBytes > this.#weir.limits.maxInputBytes) this.#held = undefined;
  }

  /** Shows the output from now on, and never replaces it: someone is reading along. */
  leaveAsShown(): void {
    this.#show();
    if (this.#held) this.#capture = undefined;
  }

  /** Writes the compressed whole and gives it, or else the rest of the masked output. */
  async end(options: (text: string) => CompressOptions): Promise<string | undefined> {
    clearTimeout(this.#timer);
    const canReplace = this.#isFile || !this.#live;
    const text = canReplace ? await this.#capture?.filtered(options).catch(() => undefined) : undefined;
    if (text !== undefined && !this.#live) {
      writeOut(text);
      return text;
    }
    this.#show();
    await this.#live?.end();
    return text !== undefined && this.#live?.replaceWith(text) ? text : undefined;
  }

  #show(): void {
    this.#isDue = true;
    for (const chunk of this.#held?.splice(0) ?? []) {
      this.#live ??= new LiveOutput(this.#weir);
      this.#live.add(chunk);
    }
  }
}
