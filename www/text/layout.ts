/** Breaks a text into rows of one height, and a row into plain and marked pieces. */
import type { MarkedText } from "../protocol.js";

/** A mask, or a marker that stands for the lines from `first` to `last`. */
export interface Mark {
  index: number;
  start: number;
  end: number;
  first: number;
  last: number;
}

/** The lines from `from` up to `to` of a text, counted from 0. */
export interface Run {
  text: MarkedText;
  from: number;
  to: number;
}

export interface TextRow {
  text: MarkedText;
  line: number;
  start: number;
  end: number;
  /** Whether it continues a line that was too long. */
  isWrapped: boolean;
}

export interface Layout {
  count: number;
  row(index: number): TextRow | undefined;
  /** The row that shows the character at `offset`. */
  rowOf(text: MarkedText, offset: number): number;
}

/** How many of `count` sorted things come before the first of which `isBefore` is false. */
export function countBefore(count: number, isBefore: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const lineCount = ({ lineStarts }: MarkedText): number => lineStarts.length - 1;

export const lineAt = ({ lineStarts }: MarkedText, offset: number): number =>
  countBefore(lineStarts.length, (line) => (lineStarts[line] ?? 0) <= offset) - 1;

export function markAt({ marks }: MarkedText, index: number): Mark {
  const field = (at: number): number => marks[4 * index + at] ?? 0;
  return { index, start: field(0), end: field(1), first: field(2), last: field(3) };
}

function lineEnd({ text, lineStarts }: MarkedText, line: number): number {
  const end = (lineStarts[line + 1] ?? 0) - 1;
  return text.charCodeAt(end - 1) === 13 ? end - 1 : end;
}

/** Moves a cut that would part a surrogate pair. */
const whole = (text: string, at: number): number => ((text.charCodeAt(at) & 0xfc00) === 0xdc00 ? at + 1 : at);

/** Much output is laid out for a terminal of this width. Such lines stay whole, and a narrower pane scrolls sideways. */
const TERMINAL_COLUMNS = 80;

export function layOut(runs: Run[], columns: number): Layout {
  const lengthOf = (text: MarkedText, line: number): number => lineEnd(text, line) - (text.lineStarts[line] ?? 0);
  const widthFor = (length: number): number => (length <= TERMINAL_COLUMNS ? TERMINAL_COLUMNS : columns);
  const linesBefore = [0];
  for (const { from, to } of runs) linesBefore.push((linesBefore.at(-1) ?? 0) + to - from);
  const rowsBefore = new Uint32Array((linesBefore.at(-1) ?? 0) + 1);
  let [place, count] = [0, 0];
  for (const { text, from, to } of runs) {
    for (let line = from; line < to; line++) {
      const length = lengthOf(text, line);
      count += Math.ceil(length / widthFor(length)) || 1;
      rowsBefore[++place] = count;
    }
  }
  return {
    count,
    row(index) {
      const place = countBefore(rowsBefore.length, (at) => (rowsBefore[at] ?? 0) <= index) - 1;
      const at = countBefore(linesBefore.length, (at) => (linesBefore[at] ?? 0) <= place) - 1;
      const run = runs[at];
      if (!run) return undefined;
      const { text } = run;
      const [line, part] = [run.from + place - (linesBefore[at] ?? 0), index - (rowsBefore[place] ?? 0)];
      const width = widthFor(lengthOf(text, line));
      const start = (text.lineStarts[line] ?? 0) + part * width;
      const end = Math.min(whole(text.text, start + width), lineEnd(text, line));
      return { text, line, start: whole(text.text, start), end, isWrapped: part > 0 };
    },
    rowOf(text, offset) {
      const line = lineAt(text, offset);
      const at = runs.findIndex((run) => run.text === text && line < run.to);
      const part = Math.floor((offset - (text.lineStarts[line] ?? 0)) / widthFor(lengthOf(text, line)));
      return (rowsBefore[(linesBefore[at] ?? 0) + line - (runs[at]?.from ?? 0)] ?? 0) + part;
    },
  };
}

export interface Piece {
  text: string;
  start: number;
  mark?: Mark;
}

export function piecesOf({ text, start, end }: TextRow): Piece[] {
  const pieces: Piece[] = [];
  const count = text.marks.length / 4;
  let done = start;
  for (let index = countBefore(count, (at) => markAt(text, at).end <= start); index < count; index++) {
    const mark = markAt(text, index);
    if (mark.start >= end) break;
    const from = Math.max(mark.start, start);
    pieces.push({ text: text.text.slice(done, from), start: done });
    done = Math.min(mark.end, end);
    pieces.push({ text: text.text.slice(from, done), start: from, mark });
  }
  return [...pieces, { text: text.text.slice(done, end), start: done }];
}

/** Keys' symbols, which more fonts have than the control pictures. */
const SYMBOLS: Record<string, string> = { "\x1b": "⎋", "\r": "↵", "\b": "⌫" };

/** One visible character for each that would hide, move or reorder text. */
export function visible(text: string): string {
  return text.replace(/(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (hidden) => SYMBOLS[hidden] ?? "\ufffd");
}
