// The routes whose work grows with their body, apart from HTTP, so that any thread can do it.
import { agentOf } from "../agents/api.js";
import { fail } from "../errors.js";
import { version } from "../generated/version.js";
import type { CompressOptions, Weir } from "../types.js";

/** whittle names its prose model here. Ours is the service's business. */
export const MODEL = "toolweir";

/** The core counts in 32 bits, whittle in 64. No text has as many tokens. */
const MAX_COUNT = 2 ** 31 - 1;

export type Body = string | Uint8Array<ArrayBuffer>;

/** The request's fields, and the options that they stand for. */
const OPTIONS = new Map<string, keyof CompressOptions | "content">([
  ["content", "content"],
  ["tool_name", "toolName"],
  ["content_type", "contentType"],
  ["content_class", "contentClass"],
  ["intent", "intent"],
  ["rate", "rate"],
  ["min_tokens", "minTokens"],
  ["command", "command"],
  ["exit_code", "exitCode"],
  ["max_tokens", "maxTokens"],
  ["lossless", "lossless"],
  ["session", "session"],
  ["call_id", "callId"],
  ["repeats", "repeats"],
]);

export function jsonOf(body: Body): unknown {
  try {
    return JSON.parse(typeof body === "string" ? body : new TextDecoder().decode(body));
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw fail("invalid_json", "invalid json: expected an object");
  }
}

/** Reads a body as whittle does: names in any case, and `null`, `""` or a negative minimum for the default. */
function parseRequest(body: Body): [content: string, options: CompressOptions] {
  const [fields, request]: [unknown, Record<string, unknown>] = [jsonOf(body), {}];
  if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
    throw fail("invalid_json", "invalid json: expected an object");
  }
  for (const [field, value] of Object.entries(fields)) {
    const option = OPTIONS.get(field.toLowerCase());
    if (option && value !== null && value !== "") request[option] = value;
  }
  if (Number(request.minTokens) < 0) request.minTokens = undefined;
  if (Number(request.minTokens) > MAX_COUNT) request.minTokens = MAX_COUNT;
  const { content = "", ...options } = request;
  if (typeof content !== "string") throw fail("invalid_option", "content: expected a string");
  return [content, options];
}

/** Each gives the body of its reply. */
export const WORK = {
  async compress(weir: Weir, body: Body): Promise<string> {
    const began = performance.now();
    const result = await weir.compress(...parseRequest(body));
    return JSON.stringify({ ...result, latency_ms: Math.round(performance.now() - began), model: MODEL, version });
  },

  async redact(weir: Weir, body: Body): Promise<string> {
    const [content, { session }] = parseRequest(body);
    return JSON.stringify(await agentOf(weir).redactIn(content, false, { session }));
  },

  /** An empty answer means "no change". */
  hook: async (weir: Weir, body: Body): Promise<string> => (await weir.hook(body, { readFiles: false })) ?? "",
};

export type Route = keyof typeof WORK;
