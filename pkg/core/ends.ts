import type { Ends } from "../types.js";

/** The first and last `length` of a text that is too large to work on. */
export function endsOf(whole: string | Uint8Array, length: number): Ends {
  const part = (start: number, end?: number): string =>
    typeof whole === "string" ? whole.slice(start, end) : new TextDecoder().decode(whole.subarray(start, end));
  return { head: part(0, length), tail: part(-length), size: whole.length };
}
