import { fail } from "../errors.js";
import type { Alias, StoreOptions } from "../types.js";

/** A week of an agent's days fits, and an alias outlives any conversation that names it. */
const DEFAULTS = { maxBytes: 256 * 2 ** 20, ttlMs: 7 * 24 * 3600_000 };

export function storeLimits(options: StoreOptions = {}): { maxBytes: number; ttlMs: number } {
  return {
    maxBytes: positive("maxBytes", options.maxBytes ?? DEFAULTS.maxBytes),
    ttlMs: positive("ttlMs", options.ttlMs ?? DEFAULTS.ttlMs),
  };
}

export function positive(name: string, value: number): number {
  if (typeof value !== "number" || !(value > 0)) throw fail("invalid_option", `${name}: expected a positive number`);
  return value;
}

/** Names entries in a table that holds other things too. `v1` is the stored format. */
export function keyMaker(prefix = "toolweir:"): (alias: Alias) => string {
  return (alias) => `${prefix}v1:${alias}`;
}

/** The same for sessions' state, which has its own version inside. */
export function sessionKeyMaker(prefix = "toolweir:"): (key: string) => string {
  return (key) => `${prefix}session:${key}`;
}

/** A text that would be evicted at once must not be given an alias. */
export function checkFits(bytes: number, maxBytes: number): void {
  if (bytes > maxBytes) throw fail("too_large", `the text is larger than the whole store (${maxBytes} bytes)`);
}

/** Counted, since encoding a large text to measure it would take as much memory again. */
export function utf8Length(text: string): number {
  let bytes = text.length;
  for (let at = text.search(/[\u0080-\uffff]/); at >= 0 && at < text.length; at++) {
    const unit = text.charCodeAt(at);
    // Each half of a surrogate pair stands for two bytes.
    if (unit >= 0x80) bytes += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes;
}
