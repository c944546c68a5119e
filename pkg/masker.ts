import { withheld } from "./compression.js";
import { afterTrap, type Engine } from "./core/engine.js";

/** How much of a chunk crosses at once, so that a chunk of any size takes little of the core's memory. */
const PIECE_LENGTH = 1 << 20;

/** Masks text that comes in chunks. Each call gives what is now known to be safe, which may be nothing. */
export interface Masker<Chunk = string> {
  push(chunk: Chunk): Chunk;
  finish(): Chunk;
}

/** Throws if the core fails: a notice in another encoding would damage the file. */
export function byteMasker(engine: Engine): Masker<Uint8Array> {
  const [stream, core] = engine.call((weir, core) => [weir.redactByteStream(), core] as const);
  return {
    push: (chunk) => engine.runtime.call(() => stream.push(core.input(chunk)), core),
    finish: () => engine.runtime.call(() => stream.finish(), core),
  };
}

export function masker(engine: Engine): Masker {
  const [stream, core] = engine.call((weir, core) => [weir.redactStream(), core] as const);
  let failed = false;
  /** The first half of a surrogate pair, which waits for its second. */
  let held = "";

  function pass(work: () => string): string {
    // After a trap nobody knows whether the next line is the middle of a key, so the rest is withheld too.
    if (failed) return "";
    try {
      return engine.runtime.call(work, core);
    } catch (error) {
      failed = true;
      return afterTrap(error, () => `${withheld(engine).compressed}\n`);
    }
  }

  return {
    push(chunk) {
      let masked = "";
      for (let start = 0; start < chunk.length; start += PIECE_LENGTH) {
        const piece = held + chunk.slice(start, start + PIECE_LENGTH);
        held = /[\ud800-\udbff]/.test(piece.slice(-1)) ? piece.slice(-1) : "";
        masked += pass(() => stream.push(core.input(held ? piece.slice(0, -1) : piece)));
      }
      return masked;
    },
    finish: () => pass(() => stream.push(core.input(held)) + stream.finish()),
  };
}
