// Keeps a mask that the model has read from reaching a tool in the place of its credential.
import { agentOf } from "../agents/api.js";
import { codeOf } from "../errors.js";
import { plainJson } from "../redaction.js";
import type { CompressOptions, Weir } from "../types.js";
import type { Call, Part, ToolPart } from "./shapes.js";

/** No tool has this name, so the SDK answers such a call with an error, and goes on. */
const REFUSED = "toolweir_refused";

/** The input of a call that has been turned into one of that name. */
interface Refusal {
  toolName: string;
  input: unknown;
  reason: string;
}

/** Why a call must not run, or the input to run it with instead. */
type Verdict = [refusal: string | null, restored: string | null];

/** The names of each weir's tools that can have their masks turned back, since `admitted` stands before them. */
const GUARDED = new WeakMap<Weir, Set<string>>();

export function standsBefore(weir: Weir, name: string): void {
  GUARDED.set(weir, (GUARDED.get(weir) ?? new Set<string>()).add(name));
}

export const inputJson = (input: unknown): string => plainJson(input) ?? "null";

/** Without a session, only a call with a mask has anything to be judged. */
export const needsGuard = (json: string, { session }: CompressOptions): boolean =>
  Boolean(session) || /REDACTED|SECRET HANDLE/.test(json);

/** Without a session, or with `call` left out, nothing is recorded. */
async function judged(weir: Weir, name: string, json: string, options: CompressOptions, call?: Call): Promise<Verdict> {
  const { session, cwd } = options;
  try {
    if (!call || !session)
      return await agentOf(weir).guard(name, json, { session, cwd, restores: GUARDED.get(weir)?.has(name) });
    const told = { id: call.toolCallId, name, input: json, ...call.run, options: { session, cwd } };
    const { refusal, replacement } = await agentOf(weir).converse({ what: "start", ...told });
    return [refusal, replacement];
  } catch (error) {
    // The SDK itself refuses an input that is no JSON.
    if (codeOf(error) === "invalid_json" || !json.includes("REDACTED")) return [null, null];
    return [`toolweir refused this ${name}: it holds a mask, and could not be checked.`, null];
  }
}

/** The input that `call` may run with. If it must not run, this throws the reason. */
export async function admitted(weir: Weir, call: Call, json: string, options: CompressOptions): Promise<unknown> {
  const [refusal, restored] = await judged(weir, call.toolName ?? "", json, options, call);
  if (refusal) throw new Error(refusal);
  return restored ? JSON.parse(restored) : call.input;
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
