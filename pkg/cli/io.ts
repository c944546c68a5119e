import fs from "node:fs";
import { decoded, encodingOf } from "../core/decode.js";
import { messageOf, tooLarge } from "../errors.js";
import type { Ends, Limits } from "../types.js";

/** Data goes to stdout, all else here. */
export function warn(problem: unknown): void {
  process.stderr.write(`toolweir: ${messageOf(problem)}\n`);
}

/** Writes data as it is. Only a person at a terminal gets a last line break that the data lacks. */
export function print(text: string): void {
  process.stdout.write(process.stdout.isTTY && text && !text.endsWith("\n") ? `${text}\n` : text);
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

/** A regular file, or its ends if it is past the limit. */
export function readFileOrEnds(path: string, { maxInputBytes, endBytes }: Limits): Uint8Array | Ends | undefined {
  // A password manager may serve `.env` through a named pipe, and ask the user whenever that is opened.
  if (!fs.statSync(path).isFile()) return undefined;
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

/** A folder's names, with `/` after a folder's. */
export function listFolder(path: string): string[] {
  return fs.readdirSync(path, { withFileTypes: true }).map((entry) => entry.name + (entry.isDirectory() ? "/" : ""));
}
