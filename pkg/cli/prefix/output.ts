import type { CompressOptions, Weir } from "../../types.js";
import { Capture } from "../capture.js";
import { writeOut } from "../io.js";
import { LiveOutput, stdoutFileSize } from "./live.js";

/** Most commands end sooner, and are spared the cost of a stream. */
const HOLD_FOR_FILE_MS = 150;

/** What goes into a pipe cannot be taken back, so it is held longer; but a watcher has to be heard in the end. */
const HOLD_FOR_PIPE_MS = 10_000;

/**
 * A command's output on its way to the client. It is held for a moment, then shown masked as it comes, and at the end
 * replaced by its compressed form.
 */
export class CommandOutput {
  readonly #isFile = stdoutFileSize() !== undefined;
  /** Missing while the core loads. */
  #weir: Weir | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** Missing once the output is to stay as it was shown. */
  #capture: Capture | undefined;
  /** Missing once more has come than a pipe is ever sent: an excerpt will stand for it. */
  #held: Buffer[] | undefined = [];
  #heldBytes = 0;
  #isDue = false;
  #isUnfiltered = false;
  #live: LiveOutput | undefined;

  filterWith(weir: Weir): void {
    this.#weir = weir;
    if (!this.#isDue) this.#capture = new Capture(weir);
    for (const chunk of this.#held?.splice(0) ?? []) this.add(chunk);
    this.#timer = setTimeout(() => this.#show(), this.#isFile ? HOLD_FOR_FILE_MS : HOLD_FOR_PIPE_MS).unref();
  }

  /** For when the core cannot be loaded: the command then runs as it would without toolweir. */
  leaveUnfiltered(): undefined {
    this.#isUnfiltered = true;
    for (const chunk of this.#held?.splice(0) ?? []) this.add(chunk);
  }

  add(chunk: Buffer): void {
    if (this.#isUnfiltered) writeOut(chunk);
    else this.#held?.push(chunk);
    if (!this.#weir) return;
    this.#capture?.add(chunk);
    this.#heldBytes += chunk.length;
    const isTooMuch = this.#heldBytes > this.#weir.limits.maxInputBytes;
    if (this.#isDue || (isTooMuch && this.#isFile)) this.#show();
    else if (isTooMuch) this.#held = undefined;
  }

  /** Shows the output from now on, and never replaces it: someone is reading along. */
  leaveAsShown(): void {
    this.#show();
    if (this.#held) this.#capture = undefined;
  }

  /** Writes the compressed whole, or else the rest of the masked output. */
  async end(options: (text: string) => CompressOptions): Promise<void> {
    clearTimeout(this.#timer);
    const canReplace = this.#isFile || !this.#live;
    const text = canReplace ? await this.#capture?.filtered(options).catch(() => undefined) : undefined;
    if (text !== undefined && !this.#live) return writeOut(text);
    this.#show();
    this.#live?.end();
    if (text !== undefined) this.#live?.replaceWith(text);
  }

  #show(): void {
    this.#isDue = true;
    if (!this.#weir) return;
    for (const chunk of this.#held?.splice(0) ?? []) {
      this.#live ??= new LiveOutput(this.#weir);
      this.#live.add(chunk);
    }
  }
}
