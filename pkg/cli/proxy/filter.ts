import { agentOf } from "../../agents/api.js";
import { GET_TOOL, MCP_GET_TOOL, mcpPage, WHITTLE_TOOL } from "../../agents/get-tool.js";
import { messageOf } from "../../errors.js";
import type { Weir } from "../../types.js";
import { appended, type Message, messagesOf, responseTo } from "./messages.js";

/** A cancelled request is never answered, so past this many the oldest are forgotten. They are still filtered. */
const MAX_PENDING = 10_000;

/** The requests whose answer may hold a tool's result, in any revision of the protocol. */
const GIVE_RESULTS: unknown[] = ["tools/call", "tasks/result", "tasks/get"];

const BLANKED_NOTE =
  "toolweir masked credentials in this result; zeros or x's stand for them where the schema demands.";
const UNFIT_NOTE =
  "The call succeeded. Its structured result is given as text, since the tool's schema does not allow toolweir's masks:";

interface Request {
  method: unknown;
  toolName: string | undefined;
  isFirstPage: boolean;
  startedAtMs: number;
}

type Line = Buffer | string;

/** Decides what becomes of each line between an MCP client and its server. A line that needs no change keeps its bytes. */
export class McpFilter {
  readonly #weir: Weir;
  readonly #maxTokens: number | undefined;
  readonly #pending = new Map<unknown, Request>();
  /** The server's tools, with their output schemas. */
  readonly #tools = new Map<unknown, object | undefined>();
  /** The tool behind each task that the server has begun. */
  readonly #tasks = new Map<unknown, string | undefined>();

  constructor(weir: Weir, maxTokens: number | undefined) {
    this.#weir = weir;
    this.#maxTokens = maxTokens;
  }

  /** What goes on to the server, and what the proxy answers itself. */
  async fromClient(line: Buffer): Promise<{ forward?: Line | undefined; answer?: Line | undefined }> {
    const { isBatch = false, parts = [] } = messagesOf(line.toString()) ?? {};
    const [others, answers]: [string[], string[]] = [[], []];
    for (const [message, text] of parts) {
      if (this.#isFetch(message)) {
        answers.push(responseTo(text, await mcpPage(this.#weir, message.params?.arguments)));
      } else {
        this.#remember(message);
        others.push(text);
      }
    }
    return answers.length ? { forward: joined(others, isBatch), answer: joined(answers, isBatch) } : { forward: line };
  }

  async fromServer(line: Buffer): Promise<Line> {
    const found = messagesOf(line.toString());
    if (!found) return this.#masked(line);
    const texts: string[] = [];
    for (const [message, text] of found.parts) texts.push(await this.#response(message, text));
    const isSame = found.parts.every(([, text], index) => text === texts[index]);
    return isSame ? line : (joined(texts, found.isBatch) ?? line);
  }

  /** What is not quite JSON, such as Python's `NaN`, may still be a result to a lenient client. */
  #masked(line: Buffer): Line {
    if (line.length > this.#weir.limits.maxInputBytes) return `${this.#weir.excerpt(line.toString())}\n`;
    const { text } = this.#weir.redactText(line.toString());
    return text === line.toString() ? line : text;
  }

  #isFetch({ id, method, params }: Message): boolean {
    const isOurs = params?.name === GET_TOOL || params?.name === WHITTLE_TOOL;
    return method === "tools/call" && id !== undefined && isOurs && !this.#tools.has(params?.name);
  }

  #remember({ id, method, params }: Message): void {
    if (id === undefined || method === undefined) return;
    const toolName = typeof params?.name === "string" ? params.name : this.#tasks.get(params?.taskId);
    setBounded(this.#pending, id, { method, toolName, isFirstPage: !params?.cursor, startedAtMs: Date.now() });
  }

  async #response(message: Message, text: string): Promise<string> {
    // A task's news may hold its result.
    if (String(message.method).startsWith("notifications/tasks"))
      return this.#masked(Buffer.from(text)).toString().trim();
    if (message.method !== undefined || !(message.result || message.error)) return text;
    const request = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    const taskId = message.result?.task?.taskId ?? message.result?.taskId;
    if (taskId !== undefined && request?.toolName) setBounded(this.#tasks, taskId, request.toolName);
    // In doubt it is a tool's: ids too big for a double can clash, and a server may answer twice.
    const isTools = !request || GIVE_RESULTS.includes(request.method);
    if (isTools || Array.isArray(message.result?.content)) return this.#toolResponse(message, text, request);
    return request.method === "tools/list" ? this.#toolList(message, text, request.isFirstPage) : text;
  }

  #toolList({ result }: Message, text: string, isFirstPage: boolean): string {
    if (!Array.isArray(result?.tools)) return text;
    for (const tool of result.tools as ({ name?: unknown; outputSchema?: object } | null)[]) {
      this.#tools.set(tool?.name, tool?.outputSchema);
    }
    return isFirstPage && !this.#tools.has(GET_TOOL) ? appended(text, ["result", "tools"], MCP_GET_TOOL) : text;
  }

  async #toolResponse({ result }: Message, text: string, request: Request | undefined): Promise<string> {
    const { toolName, startedAtMs } = request ?? {};
    const schema = this.#tools.get(toolName);
    const outputSchema = schema && JSON.stringify(schema);
    const call = { toolName, outputSchema, maxTokens: this.#maxTokens, startedAtMs, isError: result?.isError === true };
    let filtered: string;
    try {
      filtered = await agentOf(this.#weir).mcpResponse(text, call);
    } catch (error) {
      return responseTo(text, failure(`The call ended, but toolweir withheld its result: ${messageOf(error)}`));
    }
    if (!schema || filtered === text || result?.structuredContent === undefined) return filtered;

    const { content, structuredContent }: NonNullable<Message["result"]> = JSON.parse(filtered).result;
    const masked = JSON.stringify(structuredContent);
    if (masked === JSON.stringify(result.structuredContent)) return filtered;
    if ((await fits(schema, structuredContent)) || !(await fits(schema, result.structuredContent))) {
      return appended(filtered, ["result", "content"], { type: "text", text: BLANKED_NOTE });
    }
    // Only an error may go without the content that its schema promises.
    return responseTo(text, failure(`${UNFIT_NOTE}\n${masked}`, Array.isArray(content) ? content : []));
  }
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

function setBounded<T>(map: Map<unknown, T>, key: unknown, value: T): void {
  map.set(key, value);
  if (map.size > MAX_PENDING) map.delete(map.keys().next().value);
}
