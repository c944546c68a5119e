/** `toolweir/ai`: puts a weir between the Vercel AI SDK's tools and its model. */
import type { Tool, ToolSet } from "ai";
import { fetchPage, GET_DESCRIPTION, GET_SCHEMA, GET_TOOL } from "./agents/get-tool.js";
import { codeOf } from "./errors.js";
import type { CompressOptions, Weir } from "./types.js";

type ToModelOutput = NonNullable<Tool<unknown, unknown>["toModelOutput"]>;
type ModelOutput = Awaited<ReturnType<ToModelOutput>>;

/** What the model passes to `toolweir_get`. */
export interface GetInput {
  id: number | string;
  lines?: string;
  grep?: string;
  offset?: number;
}

/**
 * The same tools and `toolweir_get`. The model reads each result masked and shrunk, and each error masked; your own code
 * still gets the results as they are.
 */
export function withToolweir<Tools extends ToolSet>(
  weir: Weir,
  tools: Tools,
  options: CompressOptions = {},
): Tools & { toolweir_get: Tool<GetInput, string> } {
  const filtered = Object.entries(tools as Record<string, Tool<unknown, unknown>>).map(([toolName, tool]) => {
    const { execute, toModelOutput: own = plainOutput } = tool;
    const convert: ToModelOutput = async (call) =>
      filter(weir, await own.call(tool, call), { toolName, ...hints(call), ...options });
    const guarded = execute && { execute: maskingErrors(weir, execute.bind(tool)) };
    // A provider reads the results of its own tools in a shape that it has fixed.
    return [toolName, tool.type === "provider" ? tool : { ...tool, ...guarded, toModelOutput: convert }];
  });
  return { ...Object.fromEntries(filtered), [GET_TOOL]: getTool(weir) };
}

/** A `toModelOutput` for one tool. Give the model `getTool` too. */
export function toModelOutput(
  weir: Weir,
  options: CompressOptions = {},
): (call: { input?: unknown; output: unknown }) => Promise<ModelOutput> {
  return (call) => filter(weir, plainOutput(call), { ...hints(call), ...options });
}

/** The tool that fetches an original. Footers call it `toolweir_get`. */
export function getTool(weir: Weir): Tool<GetInput, string> {
  // A Standard Schema, so that nothing of the SDK has to be loaded. `fetchPage` says what is wrong with an input.
  const schema = (): Record<string, unknown> => structuredClone(GET_SCHEMA);
  const validate = (value: unknown): { value: GetInput } => ({ value: value as GetInput });
  return {
    description: GET_DESCRIPTION,
    inputSchema: {
      "~standard": { version: 1, vendor: "toolweir", validate, jsonSchema: { input: schema, output: schema } },
    },
    async execute(input) {
      const { text, isError } = await fetchPage(weir, input);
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

/** What tools commonly call these things. */
function hints({ input, output }: { input?: unknown; output: unknown }): CompressOptions {
  const { command, path, file_path, filePath } = Object(input) as Record<string, unknown>;
  const { exitCode } = Object(output) as Record<string, unknown>;
  const text = (...values: unknown[]): string | undefined => values.find((value) => typeof value === "string");
  return {
    command: text(command),
    path: text(path, file_path, filePath),
    exitCode: typeof exitCode === "number" ? exitCode | 0 : undefined,
  };
}

async function filter(weir: Weir, output: ModelOutput, options: CompressOptions): Promise<ModelOutput> {
  switch (output.type) {
    case "text":
    case "error-text":
      return { ...output, value: await shrunk(weir, output.value, options) };
    case "json":
    case "error-json": {
      const value = await shrunkValue(weir, output.value, options);
      const asText = output.type === "json" ? "text" : "error-text";
      return { ...output, ...("text" in value ? { type: asText, value: value.text } : value) } as ModelOutput;
    }
    case "content": {
      const parts = output.value.map(async (part) =>
        part.type === "text" ? { ...part, text: await shrunk(weir, part.text, options) } : part,
      );
      return { ...output, value: await Promise.all(parts) };
    }
    default:
      return output;
  }
}

/** A value stays one if only the text inside it shrinks, as with `{ stdout, exitCode }`, or if nothing does. */
async function shrunkValue(
  weir: Weir,
  value: unknown,
  options: CompressOptions,
): Promise<{ value: unknown } | { text: string }> {
  let masked: unknown;
  try {
    masked = weir.redact(value) ?? null;
  } catch (error) {
    if (codeOf(error) !== "too_large") throw error;
    return { text: weir.excerpt(JSON.stringify(value)) };
  }
  const json = JSON.stringify(masked);
  const found = weir.extractToolText(json);
  const { stderr } = Object(masked) as Record<string, unknown>;
  if (!found && typeof stderr !== "string") {
    const text = await shrunk(weir, json, options);
    return text === json ? { value: masked } : { text };
  }
  const texts = await Promise.all(found?.texts.map((text) => shrunk(weir, text, options)) ?? []);
  const rebuilt = found ? JSON.parse(found.rebuild(texts)) : masked;
  return {
    value: stderr && typeof stderr === "string" ? { ...rebuilt, stderr: await shrunk(weir, stderr, options) } : rebuilt,
  };
}

async function shrunk(weir: Weir, text: string, options: CompressOptions): Promise<string> {
  try {
    return (await weir.compress(text, options)).compressed;
  } catch (error) {
    if (codeOf(error) !== "too_large") throw error;
    return weir.excerpt(text);
  }
}

/** The SDK sends a thrown error's message to the model without calling `toModelOutput`. */
function maskingErrors<Words extends unknown[]>(
  weir: Weir,
  execute: (...words: Words) => unknown,
): (...words: Words) => unknown {
  function rethrow(error: unknown): never {
    const message =
      error instanceof Error ? error.message : typeof error === "string" ? error : (JSON.stringify(error) ?? "");
    const masked =
      message.length * 3 > weir.limits.maxInputBytes ? weir.excerpt(message) : weir.redactText(message).text;
    throw masked === message ? error : new Error(masked, { cause: error });
  }
  async function* passOn(results: AsyncIterable<unknown>): AsyncGenerator<unknown> {
    try {
      yield* results;
    } catch (error) {
      rethrow(error);
    }
  }
  return (...words) => {
    try {
      const result = execute(...words);
      if (Symbol.asyncIterator in Object(result)) return passOn(result as AsyncIterable<unknown>);
      return typeof Object(result).then === "function" ? Promise.resolve(result).catch(rethrow) : result;
    } catch (error) {
      return rethrow(error);
    }
  };
}
