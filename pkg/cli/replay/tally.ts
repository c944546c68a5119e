import type { ReplayedCall } from "../../records/replay.js";

/** How many of the outputs that are left alone are named. */
const LARGEST = 10;

/** Of these, how many may be one tool's, commands aside. File reads would take every place. */
const LARGEST_OF_A_TOOL = 3;

export interface Sums {
  calls: number;
  tokens_before: number;
  tokens_after: number;
  tokens_saved: number;
  masks: number;
}

export interface Figures extends Sums {
  transcripts: number;
  /** Lines that are cut short, too large or of no known kind. */
  lines_skipped: number;
  /** Calls whose results toolweir had already shortened. */
  calls_filtered: number;
  by_tool: Record<string, Sums>;
  by_command: Record<string, Sums>;
  masks_by_rule: Record<string, number>;
  largest_unchanged: (Pick<ReplayedCall, "tool" | "label" | "skip_reason"> & { tokens: number })[];
}

const none = (): Sums => ({ calls: 0, tokens_before: 0, tokens_after: 0, tokens_saved: 0, masks: 0 });

/** Adds up replayed calls. */
export class Tally {
  transcripts = 0;
  #skipped = 0;
  #filtered = 0;
  #largest: Figures["largest_unchanged"] = [];
  readonly #ids = new Set<string>();
  readonly #total = none();
  readonly #tools = new Map<string, Sums>();
  readonly #commands = new Map<string, Sums>();
  readonly #rules = new Map<string, number>();

  add({ id, tool, command, label, tokens_before, tokens_after, masks, skip_reason, was_filtered }: ReplayedCall): void {
    if (id !== null && this.#ids.has(id)) return;
    if (id !== null) this.#ids.add(id);
    for (const sums of [this.#total, group(this.#tools, tool), ...(command ? [group(this.#commands, command)] : [])]) {
      sums.calls++;
      sums.tokens_before += tokens_before;
      sums.tokens_after += tokens_after;
      sums.tokens_saved += tokens_before - tokens_after;
      sums.masks += masks.length;
    }
    for (const rule of masks) this.#rules.set(rule, (this.#rules.get(rule) ?? 0) + 1);
    if (was_filtered) this.#filtered++;
    else if (tokens_before > 0 && (skip_reason !== null || tokens_after >= tokens_before)) {
      this.#largest.push({ tool, label, skip_reason, tokens: tokens_before });
      this.#largest.sort((one, other) => other.tokens - one.tokens);
      const ofThisTool = this.#largest.filter((output) => output.tool === tool);
      const extra = command === null ? ofThisTool[LARGEST_OF_A_TOOL] : undefined;
      this.#largest = this.#largest.filter((output) => output !== extra).slice(0, LARGEST);
    }
  }

  endTranscript(linesSkipped: number): void {
    this.transcripts++;
    this.#skipped += linesSkipped;
  }

  figures(): Figures {
    return {
      transcripts: this.transcripts,
      ...this.#total,
      lines_skipped: this.#skipped,
      calls_filtered: this.#filtered,
      by_tool: Object.fromEntries(this.#tools),
      by_command: Object.fromEntries(this.#commands),
      masks_by_rule: Object.fromEntries(this.#rules),
      largest_unchanged: this.#largest,
    };
  }
}

function group(groups: Map<string, Sums>, key: string): Sums {
  const sums = groups.get(key) ?? none();
  groups.set(key, sums);
  return sums;
}
