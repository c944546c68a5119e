// Keeps a mask that the model has read from reaching a tool in the place of its credential.
import { agentOf } from "../agents/api.js";
import { codeOf } from "../errors.js";
import type { CompressOptions, Weir } from "../types.js";
import type { Part, ToolPart } from "./shapes.js";

type Execute = (input: unknown, ...more: unknown[]) => unknown;

/** No tool has this name, so the SDK answers such a call with an error, and goes on. */
const REFUSED = "toolweir_refused";

/** The input of a call that has been turned into one of that name. */
interface Refusal {
  toolName: string;
  input: unknown;
  reason: string;
}

/** The names of each weir's tools that can have their masks turned back, since `guarding` stands before them. */
const GUARDED = new WeakMap<Weir, Set<string>>();

/** Without a session, only a call with a mask has anything to be judged. */
const needsGuard = (json: string, { session }: CompressOptions): boolean =>
  Boolean(session) || /REDACTED|SECRET HANDLE/.test(json);

/** Why the call must not run, or the input to run it with instead. */
async function judged(
  weir: Weir,
  name: string,
  json: string,
  { session, cwd }: CompressOptions,
): Promise<[refusal: string | null, restored: string | null]> {
  try {
    return await agentOf(weir).guard(name, json, { session, cwd, restores: GUARDED.get(weir)?.has(name) });
  } catch (error) {
    // The SDK itself refuses an input that is no JSON.
    if (codeOf(error) === "invalid_json" || !json.includes("REDACTED")) return [null, null];
    return [`toolweir refused this ${name}: it holds a mask, and could not be checked.`, null];
  }
}

/** `execute` behind the guard. What it gets in place of a write's masks stays out of the conversation. */
export function guarding(weir: Weir, name: string, tool: { execute: Execute }, options: CompressOptions): Execute {
  GUARDED.set(weir, (GUARDED.get(weir) ?? new Set<string>()).add(name));
  const { execute } = tool;
  async function allowed(input: unknown, json: string): Promise<unknown> {
    const [refusal, restored] = await judged(weir, name, json, options);
    if (refusal) throw new Error(refusal);
    return restored ? JSON.parse(restored) : input;
  }
  async function* streamed(input: unknown, json: string, more: unknown[]): AsyncGenerator<unknown> {
    yield* execute.call(tool, await allowed(input, json), ...more) as AsyncIterable<unknown>;
  }
  async function awaited(input: unknown, json: string, more: unknown[]): Promise<unknown> {
    let result = execute.call(tool, await allowed(input, json), ...more);
    // It is too late to tell the SDK that this one streams. Its last value is its result.
    if (Symbol.asyncIterator in Object(result)) for await (result of result as AsyncIterable<unknown>);
    return result;
  }
  const streams = Object.prototype.toString.call(execute) === "[object AsyncGeneratorFunction]";
  return (input, ...more) => {
    const json = JSON.stringify(input ?? null, (_key, leaf) => (typeof leaf === "bigint" ? String(leaf) : leaf));
    return needsGuard(json, options)
      ? (streams ? streamed : awaited)(input, json, more)
      : execute.call(tool, input, ...more);
  };
}

/** A part of the model's answer. A call that must not run becomes one that no tool answers to. */
export async function guardedPart<T extends Part>(weir: Weir, part: T, options: CompressOptions): Promise<T> {
  const { toolName, input, providerExecuted } = part as unknown as ToolPart & { providerExecuted?: boolean };
  if (part.type !== "tool-call" || providerExecuted || typeof input !== "string" || !needsGuard(input, options))
    return part;
  const [reason] = await judged(weir, toolName, input, options);
  if (!reason) return part;
  const refusal: Refusal = { toolName, input: JSON.parse(input), reason };
  return { ...part, toolName: REFUSED, input: JSON.stringify(refusal) };
}

/** Undoes that in a prompt, whose parts it must be given in order: the model finds its own call, and the reason. */
export function refusalsUndone(): (part: Part) => Part {
  const refusals = new Map<string, Refusal>();
  return (part) => {
    const { toolCallId, toolName, input } = part as ToolPart;
    if (toolName !== REFUSED) return part;
    if (part.type === "tool-call" && typeof Object(input).reason === "string")
      refusals.set(toolCallId, input as Refusal);
    const refusal = refusals.get(toolCallId);
    if (!refusal) return part;
    const own =
      part.type === "tool-call" ? { input: refusal.input } : { output: { type: "error-text", value: refusal.reason } };
    return { ...part, toolName: refusal.toolName, ...own } as ToolPart;
  };
}
