import { number, printable, tables } from "../table.js";
import type { Figures, Sums } from "./tally.js";

/** Past this many rows, the smaller groups are shown as one. */
const ROWS = 12;
const LABEL_LENGTH = 70;

const SUMS = ["calls", "tokens_before", "tokens_after", "tokens_saved", "masks"] as const;

const CAVEAT =
  "Tokens are estimates, of tool results only. A replay cannot show what a model would have done differently, or fetched back.";

export function asText(figures: Figures): string {
  const { transcripts, calls, masks, tokens_saved, lines_skipped, calls_filtered } = figures;
  if (calls === 0) return `No tool calls in ${counted(transcripts, "transcript")}.\n`;
  const rules = Object.entries(figures.masks_by_rule).sort(([, one], [, other]) => other - one);
  const largest = figures.largest_unchanged.map(
    ({ tokens, tool, label }) => `${number(tokens).padStart(9)}  ${printable(`${tool} ${shortened(label)}`).trim()}`,
  );
  const paragraphs = [
    `In ${counted(calls, "call")} of ${counted(transcripts, "transcript")}, toolweir would have saved ` +
      `${counted(tokens_saved, "token")} (${share(figures)}) and put ${counted(masks, "mask")} over credentials.`,
    ...tables([rows("tool", figures.by_tool), rows("command", figures.by_command)].filter(({ length }) => length > 1)),
    rules.length > 0 && `Masks: ${rules.map(([rule, count]) => `${printable(rule)} ${number(count)}`).join(", ")}`,
    largest.length > 0 && ["The largest outputs that it leaves alone, in tokens:", ...largest].join("\n"),
    calls_filtered > 0 && `toolweir had already shortened ${counted(calls_filtered, "result")}: see "toolweir stats".`,
    lines_skipped > 0 && `${counted(lines_skipped, "line")} could not be read.`,
    CAVEAT,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

function rows(title: string, groups: Record<string, Sums>): string[][] {
  const sorted = Object.entries(groups).sort(([, one], [, other]) => other.tokens_before - one.tokens_before);
  const rest = sorted.length > ROWS + 1 ? sorted.splice(ROWS) : [];
  const sum = (field: keyof Sums): [string, number] => [field, rest.reduce((all, [, sums]) => all + sums[field], 0)];
  if (rest.length > 0)
    sorted.push([`${rest.length} more`, Object.fromEntries(SUMS.map(sum)) as Record<keyof Sums, number>]);
  const row = ([key, sums]: [string, Sums]): string[] => [
    printable(shortened(key)),
    ...SUMS.slice(0, -1).map((field) => number(sums[field])),
    share(sums),
    number(sums.masks),
  ];
  return [[title, "calls", "before", "after", "saved", "share", "masks"], ...sorted.map(row)];
}

const share = ({ tokens_saved, tokens_before }: Sums): string =>
  `${(Math.round((1000 * tokens_saved) / (tokens_before || 1)) / 10 + 0).toFixed(1)}%`;

const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function shortened(text: string): string {
  const letters = [...text.replace(/\s+/g, " ")];
  return letters.length > LABEL_LENGTH ? `${letters.slice(0, LABEL_LENGTH - 1).join("")}…` : letters.join("");
}
