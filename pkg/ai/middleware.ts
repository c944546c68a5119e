import type { LanguageModelMiddleware } from "ai";
import { GET_TOOL } from "../agents/get-tool.js";
import type { CompressOptions, Weir } from "../types.js";
import { maskedPart, maskedText } from "./mask.js";
import { filteredOutput } from "./result.js";
import type { Message, Part, ToolInfo, ToolPart } from "./shapes.js";

/** The options of `compress`, for every tool result, and one more. */
export interface MiddlewareOptions extends CompressOptions {
  /** `false` leaves system and user messages, and tools' descriptions, as they are. By default they are masked. */
  maskMessages?: boolean | undefined;
}

/**
 * A middleware for `wrapLanguageModel`. The model reads every tool result masked and shrunk, however it got into the
 * prompt, and all other text and files masked. Give the model `getTool` too: without it, nothing is left out.
 */
export function toolweirMiddleware(weir: Weir, options: MiddlewareOptions = {}): LanguageModelMiddleware {
  const { maskMessages = true, ...compress } = options;
  return {
    // `ai` 7 takes a middleware of any version.
    specificationVersion: "v3",
    async transformParams({ params }) {
      const tools: ToolInfo[] = params.tools ?? [];
      const filterPart = toolPartFilter(weir, tools, compress);
      const prompt: Message[] = [];
      for (const message of params.prompt as Message[]) {
        const { role, content } = message;
        if (role === "assistant" || role === "tool") {
          const parts: Part[] = [];
          for (const part of content as Part[]) parts.push(await filterPart(part, role));
          prompt.push({ ...message, content: parts });
        } else {
          prompt.push(maskMessages ? maskedMessage(weir, message) : message);
        }
      }
      const described = (tool: ToolInfo): ToolInfo =>
        typeof tool.description === "string" ? { ...tool, description: maskedText(weir, tool.description) } : tool;
      return { ...params, prompt, tools: maskMessages ? params.tools?.map(described) : params.tools } as typeof params;
    },
  };
}

function maskedMessage(weir: Weir, message: Message): Message {
  const { content } = message;
  if (typeof content === "string") return { ...message, content: maskedText(weir, content) };
  return { ...message, content: content.map((part) => maskedPart(weir, part)) };
}

/** Filters the parts of one prompt's assistant and tool messages, which it must be given in order. */
function toolPartFilter(
  weir: Weir,
  tools: ToolInfo[],
  options: CompressOptions,
): (part: Part, role: "assistant" | "tool") => Promise<Part> {
  const providerIds = new Map(tools.map(({ name, id }) => [name, id]));
  const canFetch = tools.some(({ name }) => name?.endsWith(GET_TOOL));
  const hasBudget = (options.maxTokens ?? options.maxChars) !== undefined;
  const defaults = { lossless: !canFetch && !hasBudget };
  const inputs = new Map<string, unknown>();
  return async (part, role) => {
    const { toolCallId, toolName, input, output } = part as ToolPart;
    if (part.type === "tool-call") inputs.set(toolCallId, input);
    // The model's own words, and what its provider ran for it. Some of that is signed, and none of it is news to it.
    if (role === "assistant") return part;
    if (part.type !== "tool-result") return maskedPart(weir, part);
    const providerId = providerIds.get(toolName);
    const call = { toolCallId, toolName, providerId, input: inputs.get(toolCallId), output: output.value };
    return { ...part, output: await filteredOutput(weir, output, call, options, defaults) };
  };
}
