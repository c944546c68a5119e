import fs from "node:fs";
import { decoded, encodingOf } from "../core/decode.js";
import { codeOf, messageOf, tooLarge } from "../errors.js";
import type { Ends, Limits } from "../types.js";

/** Data goes to stdout, all else here. */
export function warn(problem: unknown): void {
  process.stderr.write(`toolweir: ${messageOf(problem)}\n`);
}

/** Writes data as it is. Only a person at a terminal gets a last line break that the data lacks. */
export function print(text: string): void {
  process.stdout.write(process.stdout.isTTY && text && !text.endsWith("\n") ? `${text}\n` : text);
}

let slowStdout: NodeJS.WriteStream | undefined;

/**
 * Writes to stdout for an agent, without the stream machinery where it can. A reader that has gone, or a full disk,
 * must not cost a command its exit code, so nothing is thrown.
 */
export function writeOut(data: string | Buffer): void {
  let rest = Buffer.from(data);
  try {
    while (rest.length > 0 && !slowStdout) rest = rest.subarray(fs.writeSync(1, rest));
  } catch (error) {
    if (codeOf(error) === "EAGAIN") slowStdout = process.stdout.on("error", () => {});
  }
  slowStdout?.write(rest);
}

/** A file, or stdin when there is none or it is `-`. */
export function openInput(file: string | undefined): NodeJS.ReadableStream & AsyncIterable<Buffer> {
  return file === undefined || file === "-" ? process.stdin : fs.createReadStream(file, { highWaterMark: 1 << 20 });
}

/** The whole input as text. It is refused as soon as it is known to be past `limit`. */
export async function readInput(file: string | undefined, limit: number): Promise<string> {
  if (file !== undefined && file !== "-" && fs.statSync(file).size > limit) throw tooLarge(limit);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of openInput(file)) {
    size += chunk.length;
    if (size > limit) throw tooLarge(limit);
    chunks.push(chunk);
  }
  return decoded(Buffer.concat(chunks));
}

/** Stdin without the stream machinery, which costs a short-lived process several milliseconds to load. */
export async function* stdinChunks(): AsyncGenerator<Uint8Array> {
  for (const buffer = Buffer.allocUnsafe(1 << 16); ; ) {
    let length: number;
    try {
      length = fs.readSync(0, buffer);
    } catch (error) {
      // A pipe that is set not to block can only be waited for by the event loop.
      if (codeOf(error) === "EAGAIN") return yield* process.stdin;
      if (codeOf(error) === "EOF") return;
      throw error;
    }
    if (length === 0) return;
    yield Buffer.from(buffer.subarray(0, length));
  }
}

/** A regular file, or its ends if it is past the limit. */
export function readFileOrEnds(path: string, { maxInputBytes, endBytes }: Limits): Uint8Array | Ends | undefined {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stats = fs.fstatSync(fd);
    if (!stats.isFile()) return undefined;
    if (stats.size <= maxInputBytes) return fs.readFileSync(fd);
    const part = (position: number): Buffer => {
      const buffer = Buffer.alloc(endBytes);
      return buffer.subarray(0, fs.readSync(fd, buffer, 0, endBytes, position));
    };
    const head = part(0);
    return { head: decoded(head), tail: decoded(part(stats.size - endBytes), encodingOf(head)), size: stats.size };
  } finally {
    fs.closeSync(fd);
  }
}
