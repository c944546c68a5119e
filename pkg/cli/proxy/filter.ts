import { agentOf, type McpMessage, type ToolPlace } from "../../agents/api.js";
import { GET_TOOL, mcpPage, WHITTLE_TOOL } from "../../agents/get-tool.js";
import { messageOf } from "../../errors.js";
import type { Weir } from "../../types.js";
import { BoundedMap } from "./bounded-map.js";
import { appended, errorTo, type Message, messagesOf, replaced, responseTo } from "./messages.js";
import { MaskedUris } from "./uris.js";

/** The requests whose answer is a tool's result, which can tell the model of a failure. */
const GIVE_RESULTS: unknown[] = ["tools/call", "tasks/result"];

const BLANKED_NOTE =
  "toolweir masked credentials in this result; zeros or x's stand for them where the schema demands.";
const UNFIT_NOTE =
  "The call succeeded. Its structured result is given as text, since the tool's schema does not allow toolweir's masks:";

/** What the command line asks of a filter. */
export interface FilterOptions {
  maxTokens?: number | undefined;
  /** The client's own hook filters ordinary results, and it has a get tool already. */
  besideHook?: boolean | undefined;
}

/** Claude Code's hook gets every result of at most this many tokens, and so of as many characters. */
const HOOKED_CHARS = Math.min(25_000, Number(process.env.MAX_MCP_OUTPUT_TOKENS) || Infinity);

/** Longer arguments are an edit's, and say nothing of a result. Many requests are remembered. */
const MAX_HINT_LENGTH = 4096;

interface Request {
  method: unknown;
  toolName: string | undefined;
  /** A tool's, as JSON text. */
  arguments: string | undefined;
  isFirstPage: boolean;
  startedAtMs: number;
}

type Line = Buffer | string;

/** What goes on to the other side, and what the proxy answers itself. */
export interface Relayed {
  forward?: Line | undefined;
  answer?: Line | undefined;
}

type Outcome = { forward?: string; answer?: string };

/**
 * Follows the talk between an MCP client and its server. The core masks each of the server's messages; this adds the get
 * tool, and tells the core which tool a result is from. A line that needs no change keeps its bytes.
 */
export class McpFilter {
  readonly #weir: Weir;
  readonly #maxTokens: number | undefined;
  readonly #isBesideHook: boolean;
  readonly #place: ToolPlace;
  readonly #pending = new BoundedMap<unknown, Request>();
  /** The server's tools, with their output schemas. */
  readonly #tools = new Map<unknown, object | undefined>();
  /** The tool behind each task that the server has begun. */
  readonly #tasks = new BoundedMap<unknown, string>();
  readonly #uris = new MaskedUris();
  /** An empty cursor is a valid one. Unless the server gave it, a client that sends it means the first page. */
  #gaveEmptyCursor = false;

  constructor(weir: Weir, { maxTokens, besideHook = false }: FilterOptions, place: ToolPlace) {
    this.#place = place;
    this.#weir = weir;
    this.#maxTokens = maxTokens;
    this.#isBesideHook = besideHook;
  }

  async fromClient(line: Buffer): Promise<Relayed> {
    const relayed = await relay(line, async (message, text) => {
      if (this.#isFetch(message))
        return { answer: responseTo(text, await mcpPage(this.#weir, message.params?.arguments)) };
      const refusal = await this.#refusal(message);
      if (refusal) return { answer: responseTo(text, failure(refusal)) };
      this.#remember(message);
      return { forward: this.#withRealUri(message, text) };
    });
    return relayed ?? { forward: line };
  }

  async fromServer(line: Buffer): Promise<Relayed> {
    return (await relay(line, (message, text) => this.#filtered(message, text))) ?? { forward: this.#masked(line) };
  }

  /** What is not quite JSON, such as Python's `NaN`, may still be a result to a lenient client. */
  #masked(line: Buffer): Line {
    if (line.length > this.#weir.limits.maxInputBytes) return `${this.#weir.excerpt(line.toString())}\n`;
    const { text } = this.#weir.redactText(line.toString());
    return text === line.toString() ? line : text;
  }

  #isFetch({ id, method, params }: Message): boolean {
    const isOurs = !this.#isBesideHook && (params?.name === GET_TOOL || params?.name === WHITTLE_TOOL);
    return method === "tools/call" && id !== undefined && isOurs && !this.#tools.has(params?.name);
  }

  /** Why a tool's call must not reach the server. Beside a hook, that has judged it already. */
  async #refusal({ id, method, params }: Message): Promise<string | null> {
    if (method !== "tools/call" || id === undefined || this.#isBesideHook) return null;
    const input = JSON.stringify(params?.arguments ?? {});
    const unchecked = input.includes("REDACTED")
      ? "toolweir refused this call: it could not check the mask in it."
      : null;
    const [refusal] = await agentOf(this.#weir)
      .guard(String(params?.name), input, this.#place)
      .catch(() => [unchecked]);
    return refusal ?? null;
  }

  #remember({ id, method, params }: Message): void {
    if (id === undefined || method === undefined) return;
    const { name, taskId, cursor } = params ?? {};
    const toolName = method === "tools/call" && typeof name === "string" ? name : this.#tasks.get(taskId);
    const isFirstPage = cursor === "" ? !this.#gaveEmptyCursor : (cursor ?? null) === null;
    const input = JSON.stringify(params?.arguments);
    this.#pending.set(id, {
      method,
      toolName,
      arguments: input?.length <= MAX_HINT_LENGTH ? input : undefined,
      isFirstPage,
      startedAtMs: Date.now(),
    });
  }

  #withRealUri({ params }: Message, text: string): string {
    const [uri, path] = params?.ref ? [params.ref.uri, ["params", "ref", "uri"]] : [params?.uri, ["params", "uri"]];
    const real = typeof uri === "string" ? this.#uris.restored(uri) : undefined;
    return real ? replaced(text, path, real) : text;
  }

  /** The request that `message` answers, which is then forgotten. */
  #answered({ id, method, result }: Message): Request | undefined {
    if (method !== undefined) return undefined;
    const request = this.#pending.get(id);
    this.#pending.delete(id);
    const taskId = result?.task?.taskId ?? result?.taskId;
    if (taskId !== undefined && request?.toolName) this.#tasks.set(taskId, request.toolName);
    return request;
  }

  async #filtered(message: Message, text: string): Promise<Outcome> {
    const request = this.#answered(message);
    const isOrdinary = request?.method === "tools/call" && message.result && !message.result.isError;
    if (this.#isBesideHook && isOrdinary && text.length <= HOOKED_CHARS) return { forward: text };
    const toolName = request?.toolName ?? this.#tasks.get(message.params?.taskId);
    const schema = this.#tools.get(toolName);
    let filtered: McpMessage;
    try {
      filtered = await agentOf(this.#weir).mcpMessage(text, {
        ...this.#place,
        arguments: request?.arguments,
        toolName,
        outputSchema: schema && JSON.stringify(schema),
        maxTokens: this.#maxTokens,
        startedAtMs: request?.startedAtMs,
        isError: message.result?.isError === true,
      });
    } catch (error) {
      return withheld(message, text, request, messageOf(error));
    }
    const { json, maskedUris } = filtered;
    for (const [masked, real] of maskedUris) this.#uris.add(masked, real);
    if (request?.method === "tools/list")
      return { forward: this.#toolList(message, json, request.isFirstPage && !this.#isBesideHook) };
    return { forward: schema && json !== text ? await fitted(message, json, schema) : json };
  }

  #toolList({ result }: Message, text: string, addsGetTool: boolean): string {
    if (!Array.isArray(result?.tools)) return text;
    if (result.nextCursor === "") this.#gaveEmptyCursor = true;
    for (const tool of result.tools as ({ name?: unknown; outputSchema?: object } | null)[]) {
      this.#tools.set(tool?.name, tool?.outputSchema);
    }
    return addsGetTool && !this.#tools.has(GET_TOOL)
      ? appended(text, ["result", "tools"], agentOf(this.#weir).getTool(true))
      : text;
  }
}

/** Has `decide` settle each message on a line. Nothing if the line is not JSON. */
async function relay(
  line: Buffer,
  decide: (message: Message, text: string) => Promise<Outcome>,
): Promise<Relayed | undefined> {
  const found = messagesOf(line.toString());
  if (!found) return undefined;
  const outcomes: Outcome[] = [];
  for (const [message, text] of found.parts) outcomes.push(await decide(message, text));
  if (found.parts.every(([, text], index) => text === outcomes[index]?.forward)) return { forward: line };
  const all = (key: keyof Outcome): string | undefined =>
    joined(
      outcomes.flatMap((outcome) => outcome[key] ?? []),
      found.isBatch,
    );
  return { forward: all("forward"), answer: all("answer") };
}

/** A message that could not be masked is not passed on, and whoever waits for an answer is told why. */
function withheld({ id, method }: Message, text: string, request: Request | undefined, reason: string): Outcome {
  if (id === undefined) return {};
  if (method !== undefined) return { answer: errorTo(text, `toolweir withheld this request: ${reason}`) };
  if (!GIVE_RESULTS.includes(request?.method))
    return { forward: errorTo(text, `toolweir withheld the answer: ${reason}`) };
  return { forward: responseTo(text, failure(`The call ended, but toolweir withheld its result: ${reason}`)) };
}

/** A tool's `filtered` result in a form that a client which checks it against `schema` takes. */
async function fitted({ result }: Message, filtered: string, schema: object): Promise<string> {
  if (result?.structuredContent === undefined) return filtered;
  const { content, structuredContent }: NonNullable<Message["result"]> = JSON.parse(filtered).result;
  const masked = JSON.stringify(structuredContent);
  if (masked === JSON.stringify(result.structuredContent)) return filtered;
  if ((await fits(schema, structuredContent)) || !(await fits(schema, result.structuredContent))) {
    return appended(filtered, ["result", "content"], { type: "text", text: BLANKED_NOTE });
  }
  // Only an error may go without the content that its schema promises.
  return responseTo(filtered, failure(`${UNFIT_NOTE}\n${masked}`, Array.isArray(content) ? content : []));
}

/** Checks as the official client does. */
async function fits(schema: object, value: unknown): Promise<boolean> {
  const { AjvJsonSchemaValidator } = await import("@modelcontextprotocol/sdk/validation/ajv");
  try {
    return new AjvJsonSchemaValidator().getValidator(schema)(value).valid;
  } catch {
    return false;
  }
}

function failure(text: string, more: unknown[] = []): object {
  return { content: [{ type: "text", text }, ...more], isError: true };
}

function joined(messages: string[], isBatch: boolean): string | undefined {
  if (messages.length === 0) return undefined;
  return isBatch ? `[${messages.join(",")}]\n` : `${messages[0]}\n`;
}
