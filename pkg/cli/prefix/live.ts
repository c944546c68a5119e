import fs from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { agentOf } from "../../agents/api.js";
import type { Masker } from "../../masker.js";
import type { Weir } from "../../types.js";
import { writeOut } from "../io.js";

/** An unfinished line is shown once the command has been silent for this long: it may be a prompt. */
const SILENCE_MS = 300;

/** A longer unfinished line is data, not a prompt. */
const MAX_PROMPT_LENGTH = 4096;

/**
 * Writes a command's output to stdout as it comes, masked. On a timeout the client reads what is there at that moment,
 * and gives no warning, so nothing can be held back until the end.
 */
export class LiveOutput {
  readonly #weir: Weir;
  readonly #decoder = new StringDecoder();
  readonly #masker: Masker;
  /** The size of stdout at the start, if it is a file. */
  readonly #start: number | undefined;
  #bytesWritten = 0;
  #silence: NodeJS.Timeout | undefined;
  /** The input's unfinished last line, cut if it is too long. */
  #openLine = "";
  /** Line breaks that went into the masker and have not come out yet. */
  #linesHeld = 0;
  #atLineStart = true;
  /** The part of the open line that was written ahead of the masker. */
  #ahead = "";

  constructor(weir: Weir) {
    this.#weir = weir;
    this.#start = stdoutFileSize();
    this.#masker = agentOf(weir).masker();
  }

  add(chunk: Buffer): void {
    const text = this.#decoder.write(chunk);
    const lineStart = text.lastIndexOf("\n") + 1;
    this.#openLine = (lineStart ? text.slice(lineStart) : this.#openLine + text).slice(0, MAX_PROMPT_LENGTH);
    this.#linesHeld += lineBreaks(text);
    this.#writeMasked(this.#masker.push(text));
    this.#silence ??= setTimeout(() => this.#showOpenLine(), SILENCE_MS).unref();
    this.#silence.refresh();
  }

  /** Writes what the masker still holds. */
  end(): void {
    clearTimeout(this.#silence);
    this.#writeMasked(this.#masker.push(this.#decoder.end()) + this.#masker.finish());
  }

  /** Puts `text` in place of all that was written, unless stdout is no file or another process has written to it. */
  replaceWith(text: string): void {
    if (this.#start === undefined || stdoutFileSize() !== this.#start + this.#bytesWritten) return;
    fs.ftruncateSync(1, this.#start);
    fs.writeSync(1, text, this.#start);
  }

  #writeMasked(text: string): void {
    if (!text) return;
    this.#linesHeld -= lineBreaks(text);
    this.#atLineStart = text.endsWith("\n");
    const ahead = this.#ahead;
    const goesOn = text.startsWith(ahead) || ahead.startsWith(text);
    this.#ahead = goesOn ? ahead.slice(text.length) : "";
    this.#write(goesOn ? text.slice(ahead.length) : `\n${text}`);
  }

  #showOpenLine(): void {
    const line = this.#openLine;
    if (this.#linesHeld !== 0 || !this.#atLineStart || line.length === MAX_PROMPT_LENGTH) return;
    const certain = this.#settledStart(line);
    if (certain.length <= this.#ahead.length) return;
    this.#write(certain.slice(this.#ahead.length));
    this.#ahead = certain;
  }

  /** Nothing, if the core fails: the line is then shown when it has ended. */
  #settledStart(line: string): string {
    try {
      return agentOf(this.#weir).settledStart(line);
    } catch {
      return "";
    }
  }

  #write(text: string): void {
    this.#bytesWritten += Buffer.byteLength(text);
    writeOut(text);
  }
}

function lineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The size of stdout if it is a regular file, as it is for the client's Bash tool. */
export function stdoutFileSize(): number | undefined {
  const stats = fs.fstatSync(1);
  return stats.isFile() ? stats.size : undefined;
}
