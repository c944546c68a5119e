// Masks and shrinks one tool result.
import { codeOf } from "../errors.js";
import { plainJson } from "../redaction.js";
import type { CompressOptions, Weir } from "../types.js";
import { maskedInSession, maskedPart, maskedText, maskedUrl } from "./mask.js";
import { SentTexts } from "./sent.js";
import type { Call, Output, Part } from "./shapes.js";

/** Providers' tools that give a screenshot or tools' schemas, in which a key named `password` holds no password. */
const GIVES_NO_DATA = /\.(computer|tool_search)/;

type Fields = Record<string, unknown>;
type Shrink = (text: string, hints?: CompressOptions) => Promise<string>;

/** What a model is sent for `output`. `defaults` count only the first time: a result that was sent stays as it was. */
export async function filteredOutput(
  weir: Weir,
  output: Output,
  call: Call,
  options: CompressOptions,
  defaults: CompressOptions = {},
): Promise<Output> {
  const shrink: Shrink = async (text, more) => {
    // A result may be filtered again, or pruned from the messages, and no call says so.
    const settings = { repeats: false, ...defaults, ...hints(call), ...more, ...options };
    const compress = async (): Promise<string> => (await weir.compress(text, settings)).compressed;
    try {
      return await (call.toolCallId ? SentTexts.of(weir).once(call.toolCallId, options, text, compress) : compress());
    } catch (error) {
      if (codeOf(error) !== "too_large") throw error;
      return weir.excerpt(text);
    }
  };
  const { type, value, reason } = output;
  if (type === "content") {
    const filtered = async (part: Part): Promise<Part> =>
      part.type === "text" ? { ...part, text: await shrink(part.text ?? "") } : maskedPart(weir, part);
    return { ...output, value: await Promise.all((value as Part[]).map(filtered)) };
  }
  if (type === "execution-denied") return reason ? { ...output, reason: maskedText(weir, reason) } : output;
  if (typeof value === "string" && !type.endsWith("json")) return { ...output, value: await shrink(value) };
  const mask = async (): Promise<unknown> => {
    if (!options.session) return weir.redact(value) ?? null;
    const settings = { ...hints(call), ...options };
    return JSON.parse(await maskedInSession(weir, call.toolCallId ?? "", plainJson(value) ?? "null", true, settings));
  };
  const filtered = await filteredValue(weir, value, call, { mask, shrink });
  if ("value" in filtered) return { ...output, ...filtered };
  return { ...output, type: type === "error-json" ? "error-text" : "text", value: filtered.text };
}

/** What tools commonly call these things. */
function hints({ toolName, input, output }: Call): CompressOptions {
  const { command, path, file_path, filePath, action } = Object(input) as Fields;
  const { exitCode } = Object(output) as Fields;
  const text = (...values: unknown[]): string | undefined => values.find((value) => typeof value === "string");
  // OpenAI's local shell takes a command as its words.
  const words = (Object(action) as Fields).command;
  // Anthropic's editor, whatever it is named, reads a file with this command.
  const isView = command === "view" && typeof path === "string";
  return {
    toolName: isView ? "view" : toolName,
    command: isView ? undefined : text(command, Array.isArray(words) ? words.join(" ") : undefined),
    path: text(path, file_path, filePath),
    exitCode: typeof exitCode === "number" ? exitCode | 0 : undefined,
  };
}

/**
 * A value stays one if only the text inside it shrinks, as with `{ stdout, exitCode }`, or if nothing does. So does the
 * result of a provider's tool, which the provider reads in a shape that it has fixed.
 */
async function filteredValue(
  weir: Weir,
  value: unknown,
  call: Call,
  { mask, shrink }: { mask(): Promise<unknown>; shrink: Shrink },
): Promise<{ value: unknown } | { text: string }> {
  let masked: unknown;
  try {
    masked = GIVES_NO_DATA.test(call.providerId ?? "") ? maskedStrings(weir, value) : await mask();
  } catch (error) {
    if (codeOf(error) !== "too_large") throw error;
    return call.providerId ? { value: maskedStrings(weir, value) } : { text: weir.excerpt(JSON.stringify(value)) };
  }
  const shrunk = (await shrunkRuns(masked, call, shrink)) ?? (await shrunkTexts(weir, masked, shrink));
  if (shrunk || call.providerId) return { value: shrunk ?? masked };
  const json = JSON.stringify(masked);
  const text = await shrink(json);
  return text === json ? { value: masked } : { text };
}

/** `value` with the texts inside it shrunk, if it is of a shape that has some. */
async function shrunkTexts(weir: Weir, value: unknown, shrink: Shrink): Promise<unknown> {
  const found = weir.extractToolText(JSON.stringify(value));
  const { stderr } = Object(value) as Fields;
  if (!found && typeof stderr !== "string") return undefined;
  const texts = await Promise.all(found?.texts.map((text) => shrink(text)) ?? []);
  const rebuilt = found ? JSON.parse(found.rebuild(texts)) : value;
  return stderr && typeof stderr === "string" ? { ...rebuilt, stderr: await shrink(stderr) } : rebuilt;
}

/** The same for the shape of OpenAI's shell: `{ output: [{ stdout, stderr, outcome }] }`, a run for each command. */
async function shrunkRuns(value: unknown, call: Call, shrink: Shrink): Promise<unknown> {
  const { output: runs } = Object(value) as Fields;
  const isRun = (run: Fields | null): boolean => typeof run?.stdout === "string" && typeof run.stderr === "string";
  if (!Array.isArray(runs) || runs.length === 0 || !runs.every(isRun)) return undefined;
  const commands: unknown = Object(Object(call.input).action).commands;
  const shrunk = runs.map(async (run, index) => {
    // A shell may also run all its commands as one script.
    const own = Array.isArray(commands) && (commands.length === runs.length ? [commands[index]] : commands);
    const more = own ? { ...hints({ ...call, output: run.outcome }), command: own.join("\n") } : {};
    const stream = (text: string): string | Promise<string> => text && shrink(text, more);
    return { ...run, stdout: await stream(run.stdout), stderr: await stream(run.stderr) };
  });
  return { ...(value as Fields), output: await Promise.all(shrunk) };
}

/** A copy of `value` in which each string is masked by itself. */
function maskedStrings(weir: Weir, value: unknown): unknown {
  const masked = (text: string): string => (text.startsWith("data:image/") ? maskedUrl : maskedText)(weir, text);
  return JSON.parse(JSON.stringify(value ?? null), (_key, leaf) => (typeof leaf === "string" ? masked(leaf) : leaf));
}
