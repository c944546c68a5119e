import type { LanguageModelMiddleware } from "ai";
import { agentOf } from "../agents/api.js";
import { GET_TOOL } from "../agents/get-tool.js";
import type { CompressOptions, Weir } from "../types.js";
import { guardedPart, refusalsUndone } from "./guard.js";
import { maskedIn, maskedPart, maskedText } from "./mask.js";
import { filteredOutput } from "./result.js";
import { Runs } from "./runs.js";
import type { Message, Part, ToolInfo, ToolPart } from "./shapes.js";
import { answered, requested } from "./turns.js";

/** The options of `compress`, for every tool result, and one more. */
export interface MiddlewareOptions extends CompressOptions {
  /** `false` leaves system and user messages, and tools' descriptions, as they are. By default they are masked. */
  maskMessages?: boolean | undefined;
}

/**
 * A middleware for `wrapLanguageModel`. The model reads every tool result masked and shrunk, however it got into the
 * prompt, and all other text and files masked. Give the model `getTool` too: without it, nothing is left out. A call
 * that holds a mask is refused.
 */
export function toolweirMiddleware(weir: Weir, options: MiddlewareOptions = {}): LanguageModelMiddleware {
  return middlewareFor(weir, options);
}

/** What a middleware is told that sees every request of one conversation. */
interface Following {
  context: boolean;
  /** The tools whose calls are recorded where they run. */
  executes: Set<string>;
}

/** @internal */
export function middlewareFor(weir: Weir, options: MiddlewareOptions, following?: Following): LanguageModelMiddleware {
  const { maskMessages = true, ...compress } = options;

  /** Guards the parts of one answer, which it must be given in order. Without a call in it, that ends the turn. */
  function answerFilter(): { pass<T>(part: T): Promise<T>; end(): Promise<void> } {
    let [answer, callsTool] = ["", false];
    return {
      pass(part) {
        const { type, text, delta, toolCallId, providerExecuted } = Object(part);
        if (type === "text" || type === "text-delta") answer += text ?? delta;
        if (type === "tool-call" && !providerExecuted) {
          callsTool = true;
          Runs.of(weir).add(compress.session, toolCallId, { startedAt: Date.now() });
        }
        return guardedPart(weir, part as typeof part & Part, compress);
      },
      end: async () => (following && !callsTool ? answered(weir, answer, compress) : undefined),
    };
  }

  return {
    // `ai` 7 takes a middleware of any version.
    specificationVersion: "v3",
    async transformParams({ params }) {
      const [tools, given]: [ToolInfo[], Message[]] = [params.tools ?? [], params.prompt as Message[]];
      const filterPart = toolPartFilter(weir, tools, compress, following?.executes);
      const [undone, lastAnswer] = [refusalsUndone(), given.findLastIndex(({ role }) => role === "assistant")];
      let prompt: Message[] = [];
      for (const [at, message] of given.entries()) {
        const { role, content } = message;
        if (role === "assistant" || role === "tool") {
          const parts: Part[] = [];
          for (const part of content as Part[]) parts.push(await filterPart(undone(part), role, at < lastAnswer));
          prompt.push({ ...message, content: parts });
        } else {
          prompt.push(maskMessages ? await maskedMessage(weir, message, compress) : message);
        }
      }
      if (following) prompt = await requested(weir, { given, prompt, maskMessages, ...following }, compress);
      const described = (tool: ToolInfo): ToolInfo => {
        if (compress.session && tool.name === GET_TOOL)
          return { ...tool, description: agentOf(weir).getTool(true).description };
        const { description } = tool;
        return maskMessages && typeof description === "string"
          ? { ...tool, description: maskedText(weir, description) }
          : tool;
      };
      return { ...params, prompt, tools: params.tools?.map(described) } as typeof params;
    },
    async wrapGenerate({ doGenerate }) {
      const [answer, { pass, end }] = [await doGenerate(), answerFilter()];
      const content = await Promise.all(answer.content.map(pass));
      await end();
      return { ...answer, content };
    },
    async wrapStream({ doStream }) {
      const [answer, { pass, end }] = [await doStream(), answerFilter()];
      const stream = answer.stream.pipeThrough(
        new TransformStream({
          transform: async (part, controller) => controller.enqueue(await pass(part)),
          flush: end,
        }),
      );
      return { ...answer, stream };
    },
  };
}

async function maskedMessage(weir: Weir, message: Message, options: CompressOptions): Promise<Message> {
  const { content } = message;
  if (typeof content === "string") return { ...message, content: await maskedIn(weir, content, options) };
  const parts: Part[] = [];
  for (const part of content) parts.push(await maskedPart(weir, part, options));
  return { ...message, content: parts };
}

/** Filters the parts of one prompt's assistant and tool messages, which it must be given in order. */
function toolPartFilter(
  weir: Weir,
  tools: ToolInfo[],
  options: CompressOptions,
  executes: Set<string> | undefined,
): (part: Part, role: "assistant" | "tool", isAnswered: boolean) => Promise<Part> {
  const providerIds = new Map(tools.map(({ name, id }) => [name, id]));
  const canFetch = tools.some(({ name }) => name?.endsWith(GET_TOOL));
  const hasBudget = (options.maxTokens ?? options.maxChars) !== undefined;
  const defaults = { lossless: !canFetch && !hasBudget };
  const inputs = new Map<string, unknown>();
  return async (part, role, isAnswered) => {
    const { toolCallId, toolName, input, output } = part as ToolPart;
    if (part.type === "tool-call") inputs.set(toolCallId, input);
    // The model's own words, and what its provider ran for it. Some of that is signed, and none of it is news to it.
    if (role === "assistant") return part;
    if (part.type !== "tool-result") return maskedPart(weir, part, options);
    const providerId = providerIds.get(toolName);
    // With no sight of the tool, a call is timed from the model's answer to this request.
    const asked = isAnswered ? undefined : Runs.of(weir).take(options.session, toolCallId, true);
    const run = asked && { ...asked, durationMs: Math.max(0, Date.now() - asked.startedAt) };
    const isOld = isAnswered || (!run && executes?.has(toolName));
    const call = { toolCallId, toolName, providerId, input: inputs.get(toolCallId), output: output.value, run, isOld };
    return { ...part, output: await filteredOutput(weir, output, call, options, defaults) };
  };
}
