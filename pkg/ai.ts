/** `toolweir/ai`: puts a weir between the Vercel AI SDK's tools and its model. */
import type { LanguageModel, Tool, ToolSet } from "ai";
import { agentOf } from "./agents/api.js";
import { fetchPage, GET_TOOL } from "./agents/get-tool.js";
import { type Execute, observedExecute } from "./ai/execute.js";
import { type MiddlewareOptions, middlewareFor } from "./ai/middleware.js";
import { wrappedModel } from "./ai/model.js";
import { filteredOutput } from "./ai/result.js";
import { Runs } from "./ai/runs.js";
import { fail } from "./errors.js";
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

export type WithGetTool<Tools> = Tools & { toolweir_get: Tool<GetInput, string> };

export interface ConversationOptions<Model, Tools> extends MiddlewareOptions {
  /** Your id for the conversation, the same on each of its requests. */
  session: string;
  /** A provider's model, not its name. */
  model: Model;
  tools?: Tools | undefined;
  /** `false` leaves the `<context>` block out. By default the model gets it at the start, and after its history was cut. */
  context?: boolean | undefined;
}

/**
 * The model and the tools for one conversation, to spread into `generateText`, `streamText` or an agent. Masks have tags,
 * repeats fold, the model has the get tool and the `<context>` block, and every turn and call is recorded once.
 */
export function conversation<
  Model extends Exclude<LanguageModel, string>,
  Tools extends ToolSet = Record<never, never>,
>(
  weir: Weir,
  { model, tools = {} as Tools, context = true, maskMessages, ...options }: ConversationOptions<Model, Tools>,
): { model: Model; tools: WithGetTool<Tools> } {
  if (typeof options.session !== "string" || !options.session) throw fail("invalid_option", "session: expected an id");
  const executes = new Set(Object.keys(tools).filter((name) => tools[name]?.execute));
  const middleware = middlewareFor(weir, { ...options, maskMessages }, { context, executes: executes.add(GET_TOOL) });
  // Only the middleware can tell whether a result that a browser has sent is news.
  const own = Object.fromEntries(Object.entries(tools).filter(([name]) => executes.has(name)));
  return { model: wrappedModel(model, middleware), tools: { ...tools, ...withToolweir(weir, own, options) } };
}

/**
 * The same tools and `toolweir_get`. The model reads each result and each error masked and shrunk; your own code still
 * gets the results as they are. A call that holds a mask is refused, or in a session may get the real value back.
 * A result that reaches the prompt without its tool takes `toolweirMiddleware`.
 */
export function withToolweir<Tools extends ToolSet>(
  weir: Weir,
  tools: Tools,
  options: CompressOptions = {},
): WithGetTool<Tools> {
  const get = { ...getTool(weir, options), description: agentOf(weir).getTool(Boolean(options.session)).description };
  const all = { ...tools, [GET_TOOL]: get } as Record<string, Tool<unknown, unknown>>;
  const filtered = Object.entries(all).map(([toolName, tool]) => {
    const { execute, toModelOutput: own = plainOutput } = tool;
    const providerId = tool.type === "provider" ? tool.id : undefined;
    // What a provider ran itself goes back to it as it came.
    if (providerId && !execute && !RUNS_HERE.test(providerId)) return [toolName, tool];
    const convert: ToModelOutput = async (call) => {
      const run = Runs.of(weir).take(options.session, call.toolCallId);
      const described = { ...call, toolName, providerId, run, isOld: Boolean(execute) && !run };
      return filteredOutput(weir, await own.call(tool, call), described, options) as Promise<ModelOutput>;
    };
    const observed = execute && { execute: observedExecute(weir, toolName, tool as { execute: Execute }, options) };
    return [toolName, { ...tool, ...observed, toModelOutput: convert }];
  });
  return Object.fromEntries(filtered);
}

/** A `toModelOutput` for one tool. Give the model `getTool` too. */
export function toModelOutput(
  weir: Weir,
  options: CompressOptions = {},
): (call: { input?: unknown; output: unknown }) => Promise<ModelOutput> {
  return (call) => filteredOutput(weir, plainOutput(call), call, options) as Promise<ModelOutput>;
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

/** What the SDK sends for a tool with no `toModelOutput`. */
function plainOutput({ output }: { output: unknown }): ModelOutput {
  return (
    typeof output === "string" ? { type: "text", value: output } : { type: "json", value: output ?? null }
  ) as ModelOutput;
}
