/**
 * A journal in numbered files of lines. Each append is one write to a file opened for appending, which the system
 * never interleaves with another, so any number of processes write without a lock.
 */
import { closeSync, fstatSync, mkdirSync, openSync, readSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fail } from "../errors.js";
import { sharedFiles } from "./file-shared.js";
import { ifPresent, list, OWNER_DIRECTORY, OWNER_FILE } from "./file-system.js";
import { checkedOptions, PAGE_BYTES } from "./memory.js";
import type { Journal, JournalOptions, JournalPage, NumberedRecord } from "./types.js";

const DAY_MS = 24 * 3600_000;
const MAX_BYTES = 128 << 20;
const MAX_AGE_MS = 30 * DAY_MS;

/** Records go a file at a time, so a file holds a small share of the journal, and no more than a day. */
const FILES = 32;
const MAX_FILE_BYTES = 64 << 20;

/** A record's `seq` is its file's number times this, plus the offset of its end. */
const SEQ_PER_FILE = 2 ** 32;

/** No record is longer, even with every character escaped. A longer line is damage. */
const MAX_LINE_BYTES = 2 << 20;

const LINE_FEED = 0x0a;
const FILE_NAME = /^(\d{6,})\.ndjson$/;

export interface FileJournalOptions extends JournalOptions {
  /** Older records go. By default 30 days. */
  maxAgeMs?: number | undefined;
}

export function fileJournal(directory: string, options: FileJournalOptions = {}): Journal {
  const { keep, maxBytes } = checkedOptions(options, MAX_BYTES);
  const { maxAgeMs = MAX_AGE_MS } = options;
  if (!(maxAgeMs > 0)) throw fail("invalid_option", "maxAgeMs: expected a positive number");
  const fileBytes = Math.min(maxBytes / FILES, MAX_FILE_BYTES);
  const shared = sharedFiles(directory);
  const pathOf = (number: number): string => join(directory, `${String(number).padStart(6, "0")}.ndjson`);
  const statOf = (number: number) => statSync(pathOf(number), { throwIfNoEntry: false });
  let prunedAt = 0;
  /** The newest file when last looked for. */
  let newest: number | undefined;

  function numbers(): number[] {
    const found = list(directory).flatMap((name) => FILE_NAME.exec(name)?.[1] ?? []);
    return found.map(Number).sort((one, other) => one - other);
  }

  /** Deletes files from the oldest on. An empty one takes the last one's place, so that no `seq` is used twice. */
  function deleteUpTo(all: number[], last: number): void {
    if (last === all.at(-1)) writeFileSync(pathOf(last + 1), "", { flag: "a", mode: OWNER_FILE });
    for (const number of all.filter((number) => number <= last)) rmSync(pathOf(number), { force: true });
  }

  function prune(): void {
    prunedAt = Date.now();
    const all = numbers();
    let total = fileBytes;
    const last = all.findLast((number) => {
      const { size = 0, mtimeMs = 0 } = statOf(number) ?? {};
      total += size;
      return (total > maxBytes && number !== all.at(-1)) || (size > 0 && mtimeMs < prunedAt - maxAgeMs);
    });
    if (last !== undefined) deleteUpTo(all, last);
    shared.sweep(prunedAt - maxAgeMs);
  }

  function isClosed(number: number): boolean {
    const { size = 0, mtimeMs = 0 } = statOf(number) ?? {};
    return size >= fileBytes || (size > 0 && Math.floor(mtimeMs / DAY_MS) < Math.floor(Date.now() / DAY_MS));
  }

  return {
    keep,
    shared,

    append(lines) {
      if (newest === undefined || !statOf(newest) || statOf(newest + 1)) {
        mkdirSync(directory, { recursive: true, mode: OWNER_DIRECTORY });
        newest = numbers().at(-1) ?? 0;
      }
      // Processes that find a file closed at the same time agree on the next.
      const rotates = isClosed(newest);
      if (rotates) newest++;
      appendWhole(pathOf(newest), lines);
      if (rotates) prune();
    },

    read(after = 0) {
      if (Date.now() - prunedAt > Math.min(maxAgeMs, DAY_MS / 24)) prune();
      const all = numbers();
      const [wanted, offset] = [Math.floor(after / SEQ_PER_FILE), after % SEQ_PER_FILE];
      const gap = all.length === 0 ? after > 0 : offset > (statOf(wanted)?.size ?? -1);
      const page: JournalPage = { records: [], next: gap ? 0 : after, gap, more: false };
      for (const number of gap ? all : all.filter((number) => number >= wanted)) {
        page.more ||= page.records.length > 0;
        if (page.more) break;
        page.next = Math.max(page.next, number * SEQ_PER_FILE);
        ifPresent(() => readLines(pathOf(number), page));
      }
      return page;
    },

    clear() {
      const all = numbers();
      if (all.length > 0) deleteUpTo(all, Math.max(...all));
      shared.sweep(Number.POSITIVE_INFINITY);
    },
  };
}

/** A writer that was killed, or ran out of space, leaves a line without its end. Ours must not continue that. */
function appendWhole(path: string, lines: string): void {
  const file = openSync(path, "a+", OWNER_FILE);
  try {
    const [{ size }, last] = [fstatSync(file), Buffer.alloc(1, LINE_FEED)];
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    writeFileSync(file, Buffer.from(last[0] === LINE_FEED ? lines : `\n${lines}`));
  } finally {
    closeSync(file);
  }
}

/** Adds the whole lines from `page.next` on. A last line without its end may still be being written. */
function readLines(path: string, page: JournalPage): void {
  const file = openSync(path, "r");
  try {
    const offset = page.next % SEQ_PER_FILE;
    const left = Math.max(0, fstatSync(file).size - offset);
    const buffer = Buffer.allocUnsafe(Math.min(left, MAX_LINE_BYTES));
    const bytes = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, offset));
    let start = 0;
    for (let end = bytes.indexOf(LINE_FEED); end >= 0 && start < PAGE_BYTES; end = bytes.indexOf(LINE_FEED, start)) {
      const record = parse(bytes.toString("utf8", start, end), page.next + end + 1);
      if (record) page.records.push(record);
      start = end + 1;
    }
    page.more = start < left && (start >= PAGE_BYTES || bytes.length < left);
    page.next += start === 0 && page.more ? bytes.length : start;
  } finally {
    closeSync(file);
  }
}

function parse(line: string, seq: number): NumberedRecord | undefined {
  try {
    const record = JSON.parse(line);
    return record.v === 1 ? { seq, ...record } : undefined;
  } catch {
    return undefined;
  }
}
