import type { Transcript } from "./transcripts.js";

const WIDTH = 30;
const REDRAW_MS = 100;
const ERASE_LINE = "\r\x1b[K";

/** A bar on stderr, if that is a terminal. */
export class Progress {
  readonly #files: number;
  readonly #bytes: number;
  #filesDone = 0;
  #bytesDone = 0;
  #drawnAt = -Infinity;
  #bar = "";

  constructor(transcripts: Transcript[]) {
    this.#files = transcripts.length;
    this.#bytes = transcripts.reduce((sum, { size }) => sum + size, 0);
  }

  advance(bytes: number): void {
    this.#bytesDone += bytes;
    if (!process.stderr.isTTY || (this.#bar && performance.now() - this.#drawnAt < REDRAW_MS)) return;
    // A transcript that is in use grows meanwhile.
    const share = Math.min(1, this.#bytesDone / this.#bytes);
    const filled = "#".repeat(Math.round(share * WIDTH)).padEnd(WIDTH, "-");
    this.#bar = `[${filled}] ${Math.floor(share * 100)}%  transcript ${this.#filesDone + 1} of ${this.#files}`;
    this.#drawnAt = performance.now();
    process.stderr.write(ERASE_LINE + this.#bar);
  }

  /** Takes the bar away, so that a message can stand in its place. */
  endFile(): void {
    this.#filesDone++;
    if (this.#bar) process.stderr.write(ERASE_LINE);
    this.#bar = "";
  }
}
