/** `toolweir/ai`: puts a weir between the Vercel AI SDK's tools and its model. */
import type { Tool, ToolSet } from "ai";
import { agentOf } from "./agents/api.js";
import { fetchPage, GET_TOOL } from "./agents/get-tool.js";
import { guarding } from "./ai/guard.js";
import { maskingErrors } from "./ai/mask.js";
import { filteredOutput } from "./ai/result.js";
import type { Call, Output } from "./ai/shapes.js";
import type { CompressOptions, Weir } from "./types.js";

export { type MiddlewareOptions, toolweirMiddleware } from "./ai/middleware.js";

type ToModelOutput = NonNullable<Tool<unknown, unknown>["toModelOutput"]>;
type ModelOutput = Awaited<ReturnType<ToModelOutput>>;

/** Providers' tools that run on the caller's side also when they have no `execute`: in a browser, for one. */
const RUNS_HERE = /\.(bash|text_editor|computer|memory|shell|local_shell|apply_patch|custom)/;

/** What the model passes to `toolweir_get`. */
export interface GetInput {
  id: number | string;
  lines?: string;
  grep?: string;
  offset?: number;
}

/**
 * The same tools and `toolweir_get`. The model reads each result masked and shrunk, and each error masked; your own code
 * still gets the results as they are. A call that holds a mask is refused, or in a session may get the real value back.
 * A result that reaches the prompt without its tool takes `toolweirMiddleware`.
 */
export function withToolweir<Tools extends ToolSet>(
  weir: Weir,
  tools: Tools,
  options: CompressOptions = {},
): Tools & { toolweir_get: Tool<GetInput, string> } {
  const filtered = Object.entries(tools as Record<string, Tool<unknown, unknown>>).map(([toolName, tool]) => {
    const { execute, toModelOutput: own = plainOutput } = tool;
    const providerId = tool.type === "provider" ? tool.id : undefined;
    // What a provider ran itself goes back to it as it came.
    if (providerId && !execute && !RUNS_HERE.test(providerId)) return [toolName, tool];
    const convert: ToModelOutput = async (call) =>
      filter(weir, await own.call(tool, call), { ...call, toolName, providerId }, options);
    const run = execute && guarding(weir, toolName, tool as Parameters<typeof guarding>[2], options);
    const guarded = run && { execute: maskingErrors(weir, run, options.session) };
    return [toolName, { ...tool, ...guarded, toModelOutput: convert }];
  });
  return { ...Object.fromEntries(filtered), [GET_TOOL]: described(getTool(weir, options), weir, options) };
}

/** A `toModelOutput` for one tool. Give the model `getTool` too. */
export function toModelOutput(
  weir: Weir,
  options: CompressOptions = {},
): (call: { input?: unknown; output: unknown }) => Promise<ModelOutput> {
  return (call) => filter(weir, plainOutput(call), call, options);
}

/** The tool that fetches an original. Footers call it `toolweir_get`. With a `session`, it also lists that one's. */
export function getTool(weir: Weir, options: Pick<CompressOptions, "session"> = {}): Tool<GetInput, string> {
  // A Standard Schema, so that nothing of the SDK has to be loaded. `fetchPage` says what is wrong with an input.
  const schema = (): Record<string, unknown> => agentOf(weir).getTool().inputSchema;
  const validate = (value: unknown): { value: GetInput } => ({ value: value as GetInput });
  return {
    description: agentOf(weir).getTool().description,
    inputSchema: {
      "~standard": { version: 1, vendor: "toolweir", validate, jsonSchema: { input: schema, output: schema } },
    },
    async execute(input) {
      const { text, isError } = await fetchPage(weir, input, options.session);
      if (isError) throw new Error(text);
      return text;
    },
  };
}

function described<T>(tool: T, weir: Weir, { session }: CompressOptions): T {
  return { ...tool, description: agentOf(weir).getTool(Boolean(session)).description };
}

/** What the SDK sends for a tool with no `toModelOutput`. */
function plainOutput({ output }: { output: unknown }): ModelOutput {
  return (
    typeof output === "string" ? { type: "text", value: output } : { type: "json", value: output ?? null }
  ) as ModelOutput;
}

function filter(weir: Weir, output: Output, call: Call, options: CompressOptions): Promise<ModelOutput> {
  return filteredOutput(weir, output, call, options) as Promise<ModelOutput>;
}
