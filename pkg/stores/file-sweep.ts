import fs from "node:fs";
import { join } from "node:path";

/** The ledger counts in units of this share of the cap, which bounds its own size. */
const UNITS = 65_536;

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
    this.#unit = Math.ceil(Math.min(maxBytes, Number.MAX_SAFE_INTEGER) / UNITS);
    this.#capacity = Math.ceil(maxBytes / this.#unit);
    this.#ledger = join(root, `.ledger-${this.#unit}`);
    this.#stamp = `${this.#ledger}-swept`;
  }

  /** Counts an entry that is about to appear, and evicts others if it would not fit. */
  makeRoom(bytes: number): void {
    const units = this.#units(bytes);
    fs.appendFileSync(this.#ledger, Buffer.alloc(units), { mode: 0o600 });
    const counted = fs.statSync(this.#ledger).size;
    const sweptAt = fs.statSync(this.#stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (counted <= this.#capacity && Date.now() - sweptAt < Math.min(this.#ttlMs, SWEEP_INTERVAL_MS)) return;

    fs.writeFileSync(this.#stamp, "", { mode: 0o600 });
    const total = this.#evict(units);
    const addedMeanwhile = Math.max(0, fs.statSync(this.#ledger).size - counted);
    fs.truncateSync(this.#ledger, total + addedMeanwhile);
  }

  /** Gives the units that remain, with the `incoming` ones. */
  #evict(incoming: number): number {
    const entries = this.#live().sort((a, b) => a.usedAt - b.usedAt);
    let total = entries.reduce((sum, entry) => sum + entry.units, incoming);
    const target = this.#capacity * (entries.length > FEW_ENTRIES ? SWEPT_TO : 1);
    for (const entry of entries) {
      if (total <= target) break;
      fs.rmSync(entry.path, { force: true });
      total -= entry.units;
    }
    return total;
  }

  /** Lists the entries, and removes expired ones and abandoned drafts on the way. */
  #live(): Entry[] {
    return fs.readdirSync(this.#root).flatMap((name) => {
      const path = join(this.#root, name);
      const stats = /^\d/.test(name) ? fs.statSync(path, { throwIfNoEntry: false }) : undefined;
      if (!stats?.isFile()) return [];
      const isDraft = name.endsWith(".tmp");
      const isOld = Date.now() - stats.mtimeMs > (isDraft ? DRAFT_AGE_MS : this.#ttlMs);
      if (isOld) fs.rmSync(path, { force: true });
      return isOld || isDraft ? [] : [{ path, units: this.#units(stats.size), usedAt: stats.mtimeMs }];
    });
  }

  #units(bytes: number): number {
    return Math.max(1, Math.ceil(bytes / this.#unit));
  }
}
