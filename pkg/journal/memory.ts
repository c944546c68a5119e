import { fail } from "../errors.js";
import type { Keep } from "../records/journal.js";
import type { Journal, JournalOptions, NumberedRecord } from "./types.js";

/** About how much one page holds, which is all that a reader costs at a time. */
export const PAGE_BYTES = 1 << 20;

const MAX_BYTES = 8 << 20;

export function checkedOptions(options: JournalOptions, defaultBytes: number): { keep: Keep; maxBytes: number } {
  const { keep = "full", maxBytes = defaultBytes } = options;
  if (keep !== "full" && keep !== "metadata") throw fail("invalid_option", "keep: expected metadata or full");
  if (!(maxBytes > 0)) throw fail("invalid_option", "maxBytes: expected a positive number");
  return { keep, maxBytes };
}

/** A journal that keeps the latest records in memory. Its size is counted in characters. */
export function memoryJournal(options: JournalOptions = {}): Journal {
  const { keep, maxBytes } = checkedOptions(options, MAX_BYTES);
  const lines = new Map<number, string>();
  let [base, dropped, last, size] = [0, 0, 0, 0];

  /** Numbers start from the time, so that one from another process shows as a gap. A worker has no clock until used. */
  function begin(): void {
    if (base === 0) base = dropped = last = Date.now() * 1000 + 1;
  }

  return {
    keep,

    append(text) {
      begin();
      for (const line of text.split("\n").filter(Boolean)) {
        lines.set(++last, line);
        size += line.length;
      }
      while (size > maxBytes) {
        size -= lines.get(++dropped)?.length ?? 0;
        lines.delete(dropped);
      }
    },

    read(from = 0) {
      begin();
      const after = from || base;
      const gap = after < dropped || after > last;
      const records: NumberedRecord[] = [];
      let next = gap ? dropped : after;
      for (let room = PAGE_BYTES; next < last && room > 0; ) {
        const line = lines.get(++next) ?? "";
        records.push({ seq: next, ...JSON.parse(line) });
        room -= line.length;
      }
      return { records, next, gap, more: next < last };
    },

    clear() {
      lines.clear();
      [dropped, size] = [last, 0];
    },
  };
}
