/** One call, with each of its texts beside its original. */
import type { CallDetail, Part } from "../../pkg/records/journal.js";
import { utf8Length } from "../../pkg/stores/options.js";
import type { CallView, Comparison } from "../protocol.js";
import { marked } from "./core.js";
import type { Source } from "./source.js";

/** A record cuts a text at 64 KiB, less what a character and the ellipsis take. */
const CUT_BYTES = 64 * 1024 - 8;

const TITLES: Record<string, string> = { stderr: "stderr", fields: "The response's fields" };

async function originalOf(source: Source, { alias, original }: Part, same?: string): Promise<Comparison["original"]> {
  try {
    const text = alias ? await source.original(alias) : (original ?? same);
    return text === undefined ? "gone" : await marked(text);
  } catch {
    return "unreachable";
  }
}

async function comparisonsOf(source: Source, { row, received, original, parts }: CallDetail): Promise<Comparison[]> {
  if (received === null) return [];
  const { alias, lossless = true, skip_reason } = row.report ?? {};
  const lines = received.split("\n");
  const whole: Part = { lines: lines.length, alias: alias ?? undefined, original: original ?? undefined };
  const texts = parts.filter(({ title }) => !title).length;
  const comparisons: Comparison[] = [];
  for (const [at, part] of (parts.length > 0 ? parts : [whole]).entries()) {
    if (lines.length === 0) break;
    const text = lines.splice(0, at < parts.length - 1 ? part.lines : lines.length).join("\n");
    const isUnchanged = parts.length > 1 || skip_reason !== null;
    comparisons.push({
      title: part.title ? (TITLES[part.title] ?? part.title) : texts > 1 ? `Text ${at + 1}` : "Output",
      firstLine: part.first_line ?? 1,
      original: await originalOf(source, part, isUnchanged ? text : undefined),
      received: await marked(text, parts.length > 1 ? part.alias !== undefined : !lossless),
    });
  }
  return comparisons;
}

export async function callView(source: Source, invocation: string): Promise<CallView | null> {
  const detail = source.call(invocation);
  if (!detail) return null;
  const { received, original, parts, ...rest } = detail;
  const isCut = [received, original].some((text) => text?.endsWith("…") && utf8Length(text) > CUT_BYTES);
  return { ...rest, comparisons: await comparisonsOf(source, detail), isCut };
}
