/** What the page and its worker say to each other. */
import type { CompressResult } from "../pkg/records/compress.js";
import type { CallDetail, RowQuery } from "../pkg/records/journal.js";
import type { ContextView, ImportRemarks, OutlineLine } from "../pkg/records/viewer.js";

/** The id of the source that follows the server's journal. */
export const LIVE = "live";

/** Files that were imported together. */
export interface Import {
  id: string;
  name: string;
  format: string;
  /** How many lines could not be read. */
  skipped: number;
  addedAt: number;
}

export interface Imported extends Import, ImportRemarks {
  /** How many originals its records name that were not among the files. */
  absentOriginals: number;
  /** Why it will not survive a reload, if it will not. */
  unsaved: string | undefined;
  /** One sentence for each file that was refused. */
  refusals: string[];
}

export type Connection = "connecting" | "streaming" | "polling" | "offline" | "unauthorized";

export interface TreeQuery extends Pick<RowQuery, "session" | "tool" | "search" | "failed" | "masked" | "leaked"> {
  collapsed: string[];
}

export interface Located {
  index: number;
  line: OutlineLine;
}

/** A text, indexed so that showing a part of it costs no more than that part. */
export interface MarkedText {
  text: string;
  /** Where each line starts, and then one past the end of the last. */
  lineStarts: Uint32Array;
  /** Four numbers for each mask or marker: its start and end, and the lines that it stands for (0 for a mask). */
  marks: Uint32Array;
}

/** One text of a result. Both sides are masked. */
export interface Comparison {
  /** What tells it from the result's other texts. */
  title: string;
  /** The number of its first line. */
  firstLine: number;
  original: MarkedText | "gone" | "unreachable";
  received: MarkedText;
}

export interface CallView extends Omit<CallDetail, "received" | "original" | "parts"> {
  comparisons: Comparison[];
  /** Whether the record has only the beginning of a text. */
  isCut: boolean;
}

export interface SentBlock extends ContextView {
  /** Which of the originals that it lists can no longer be fetched. Only the latest block says. */
  gone: number[];
}

export interface Trial {
  result: Omit<CompressResult, "compressed">;
  comparison: Comparison;
}

/** Which settings a trial runs with. */
export interface TrialSettings {
  /** The server's, or else the defaults. */
  areTheUsers: boolean;
  /** Those of the server's that do not apply here. */
  leftOut: string[];
}

/** What the worker says without being asked. */
export type News =
  | { news: "changed"; source: string }
  | { news: "connection"; connection: Connection }
  | { news: "gap"; isReplaced: boolean }
  | { news: "progress"; name: string; share: number };

export interface Request {
  id: number;
  method: string;
  args: unknown[];
}

export type Reply = { id: number; value: unknown } | { id: number; error: string };
