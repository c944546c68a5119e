import fs from "node:fs";
import { join, sep } from "node:path";

/** The ledger counts in units of this share of the cap, which keeps it small. */
const UNITS = 65_536;

/** A file takes a block of about this size anyway. A larger unit would evict small entries far below the cap. */
const MAX_UNIT_BYTES = 4096;

/** A store of more entries than this is swept to below its cap, so that many puts share the cost of one sweep. */
const FEW_ENTRIES = 64;
const SWEPT_TO = 0.9;

/** Expired entries are never served, and leave the disk within this time of use. */
const SWEEP_INTERVAL_MS = 24 * 3600_000;

/** A draft of this age was left by a process that died. */
const DRAFT_AGE_MS = 60_000;

interface Entry {
  path: string;
  units: number;
  usedAt: number;
  /** Still being written, so it takes room but cannot be evicted. */
  isDraft: boolean;
}

/**
 * Keeps a file store within its size and age without listing it on each put.
 *
 * The store's size is the *length* of a ledger file. A put appends to it, which is atomic across processes, and only a
 * ledger past the cap starts a sweep, which counts afresh. The ledger may count too much, which only brings that forward.
 */
export class Sweeper {
  readonly #root: string;
  readonly #ttlMs: number;
  readonly #unit: number;
  readonly #capacity: number;
  readonly #ledger: string;
  readonly #stamp: string;

  constructor(root: string, maxBytes: number, ttlMs: number) {
    this.#root = root;
    this.#ttlMs = ttlMs;
    this.#unit = Math.min(Math.ceil(maxBytes / UNITS), MAX_UNIT_BYTES);
    this.#capacity = Math.ceil(maxBytes / this.#unit);
    this.#ledger = join(root, `.ledger-${this.#unit}`);
    this.#stamp = `${this.#ledger}-swept`;
  }

  /** Counts an entry that is about to appear, and evicts others if it would not fit. */
  makeRoom(bytes: number): void {
    const units = this.#units(bytes);
    const counted = this.#counted();
    const sweptAt = fs.statSync(this.#stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const isDue = Date.now() - sweptAt >= Math.min(this.#ttlMs, SWEEP_INTERVAL_MS);
    if (isDue || counted + units > this.#capacity) this.#sweep(counted, units);
    fs.appendFileSync(this.#ledger, "\0".repeat(units), { mode: 0o600 });
  }

  #counted(): number {
    return fs.statSync(this.#ledger, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** Writes no data, so that it works on a full disk. */
  #sweep(counted: number, incoming: number): void {
    fs.mkdirSync(this.#root, { recursive: true, mode: 0o700 });
    fs.writeFileSync(this.#stamp, "", { mode: 0o600 });
    fs.appendFileSync(this.#ledger, "", { mode: 0o600 });
    const remaining = this.#evict(incoming) - incoming;
    const addedMeanwhile = Math.max(0, this.#counted() - counted);
    fs.truncateSync(this.#ledger, remaining + addedMeanwhile);
  }

  /** Gives the units that remain, with the `incoming` ones. */
  #evict(incoming: number): number {
    const entries = this.#live().sort((a, b) => a.usedAt - b.usedAt);
    let total = entries.reduce((sum, entry) => sum + entry.units, incoming);
    const target = this.#capacity * (entries.length > FEW_ENTRIES ? SWEPT_TO : 1);
    for (const entry of entries) {
      if (total <= target) break;
      // Listing takes time, in which another process may have handed this alias out again.
      const stats = fs.statSync(entry.path, { throwIfNoEntry: false });
      if (entry.isDraft || (stats && stats.mtimeMs !== entry.usedAt)) continue;
      fs.rmSync(entry.path, { force: true });
      total -= entry.units;
    }
    return total;
  }

  /** Lists the entries, and removes expired ones and abandoned drafts on the way. */
  #live(): Entry[] {
    return fs.readdirSync(this.#root).flatMap((name) => {
      const path = `${this.#root}${sep}${name}`;
      const stats = /^\d/.test(name) ? fs.statSync(path, { throwIfNoEntry: false }) : undefined;
      if (!stats?.isFile()) return [];
      const isDraft = name.endsWith(".tmp");
      const isOld = Date.now() - stats.mtimeMs > (isDraft ? DRAFT_AGE_MS : this.#ttlMs);
      if (isOld) fs.rmSync(path, { force: true });
      return isOld ? [] : [{ path, units: this.#units(stats.size), usedAt: stats.mtimeMs, isDraft }];
    });
  }

  #units(bytes: number): number {
    return Math.max(1, Math.ceil(bytes / this.#unit));
  }
}
