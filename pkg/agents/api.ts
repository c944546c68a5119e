import { withheld } from "../compression.js";
import { type Engine, optionsJson } from "../core/engine.js";
import { tooLarge } from "../errors.js";
import type { Observer } from "../journal/observer.js";
import { byteMasker, type Masker } from "../masker.js";
import type { Finding } from "../records/compress.js";
import type { ReplayedCall } from "../records/replay.js";
import type { CompressOptions, Redaction, Weir } from "../types.js";

/** See `ToolOptions` in `src/facade/tools.rs`. */
export interface ToolPlace {
  session?: string | undefined;
  cwd?: string | undefined;
  restores?: boolean | undefined;
}

/** What is known of the call that an MCP response answers. */
export interface McpCall extends ToolPlace {
  toolName?: string | undefined;
  /** As JSON text. */
  outputSchema?: string | undefined;
  maxTokens?: number | undefined;
  /** The call's, as JSON text. */
  arguments?: string | undefined;
  /** For the call's events. */
  startedAtMs?: number | undefined;
  isError?: boolean | undefined;
}

/** What the command line and the AI SDK's filter need of the core. It is no part of the public API. */
export interface AgentApi {
  /** Collects a command's output. `text` also says whether that is only its masked ends. */
  capture(): { push(chunk: Uint8Array): void; text(): [text: string, isExcerpt: boolean] };
  /** A program and its arguments as a person would type them. */
  commandLine(words: string[]): string;
  /** The get tool, as `tools/list` gives it. In a session, its description also says what masks are. */
  getTool(inSession?: boolean): { description: string; inputSchema: Record<string, unknown> };
  /** Plays one transcript. `line` gives the calls that end in the next line, or `null` if that is no transcript's. */
  replay(): { line(bytes: Uint8Array): ReplayedCall[] | null; free(): void };
  /** Calls it. */
  fetchPage(input: unknown): Promise<Page>;
  /** The aliases of a session, each with the call that made it, as a text. */
  listOriginals(session: string): Promise<string>;
  /** Answers one JSON-RPC message to the MCP server that has only that tool. */
  serveGetTool(message: string): Promise<{ response: string; page: Page | null } | null>;
  /** Masks a file's bytes as they come. What is not masked comes out as it went in. */
  byteMasker(): Masker<Uint8Array>;
  /** A file that holds text, masked in its own encoding. Any other as it is. */
  maskedFile(bytes: Uint8Array, mediaType: string): Uint8Array;
  maskedBase64File(base64: string, mediaType: string): string;
  /** The notice that stands for a text which made the core fail. */
  withheld(): string;
  /** A name for `text` that no other text has. */
  digest(text: string): string;
  /** Judges a tool's arguments, as JSON text, before it runs: why it must not, or the arguments to run it with instead. */
  guard(name: string, input: string, place: ToolPlace): Promise<[refusal: string | null, restored: string | null]>;
  /** A text or JSON text, masked in `call.session` with what is known of the call that gave it. */
  redactIn(text: string, isJson: boolean, call: CompressOptions): Promise<Redaction>;
  converse(told: Told, text?: string): Promise<Advice>;
  /** Any JSON-RPC message from an MCP server, masked, and shrunk if it is a tool's result. */
  mcpMessage(message: string, call: McpCall): Promise<McpMessage>;
}

export interface McpMessage {
  json: string;
  maskedUris: [masked: string, real: string][];
}

/** What a framework tells of, and what it has to do about that; see `src/facade/conversation.rs`. */
export interface Told {
  what: "request" | "start" | "end" | "answer";
  options: CompressOptions;
  [field: string]: unknown;
}

export interface Advice {
  refusal: string | null;
  replacement: string | null;
  context: { message: number; text: string } | null;
}

/** See `Page` in `src/agent/mcp/get_tool.rs`. */
export interface Page {
  text: string;
  isError: boolean;
  alias: number | null;
  isList: boolean;
}

const KEY = Symbol("toolweir.agent");

export function agentApi(engine: Engine, observer: Observer): { [KEY]: AgentApi } {
  return {
    [KEY]: {
      capture() {
        const [capture, core] = engine.call((weir, core) => [weir.capture(), core] as const);
        return {
          push: (chunk) => engine.runtime.call(() => capture.push(core.input(chunk)), core),
          text: () => engine.runtime.call(() => capture.text(), core),
        };
      },
      commandLine: (words) => engine.runtime.call(({ api }) => api.commandLine(words)),
      getTool(inSession) {
        const [definition, notice] = engine.runtime.call(
          ({ api }) => [api.getToolDefinition(), api.masksNotice()] as const,
        );
        const tool = JSON.parse(definition);
        return inSession ? { ...tool, description: `${tool.description} ${notice}` } : tool;
      },
      guard: (name, input, place) =>
        engine.run((weir, core) => weir.guard(name, core.input(engine.checked(input)), optionsJson(place))),
      async redactIn(text, isJson, call) {
        const masked = await engine.run<{ text: string | null; findings: Finding[] }>((weir, core) =>
          weir.redactIn(
            engine.checked(call.session ?? "", "session"),
            core.input(engine.checked(text)),
            isJson,
            optionsJson(call),
          ),
        );
        return { text: masked.text ?? text, findings: masked.findings };
      },
      async converse(told, text = "") {
        const json = optionsJson({ ...told, observation: observer.observation() });
        const answer = await engine.run<string>((weir, core) =>
          weir.converse(core.input(json), core.input(engine.checked(text))),
        );
        const { records, ...advice } = JSON.parse(answer);
        observer.emitApart(records);
        return advice;
      },
      replay() {
        const [replay, core] = engine.call((weir, core) => [weir.replay(), core] as const);
        return {
          line: (bytes) => engine.runtime.call(() => replay.line(core.input(bytes)), core),
          free: () => engine.runtime.call(() => replay.free(), core),
        };
      },
      fetchPage: (input) => engine.run((weir, core) => weir.fetchPage(core.input(optionsJson(Object(input))))),
      listOriginals: (session) => engine.run((weir) => weir.listOriginals(session)),
      serveGetTool: (message) => engine.run((weir, core) => weir.serveGetTool(core.input(message))),
      byteMasker: () => byteMasker(engine),
      maskedFile(bytes, mediaType) {
        if (bytes.length > engine.limits.maxInputBytes) throw tooLarge(engine.limits.maxInputBytes);
        return engine.call((weir, core) => weir.redactFile(core.input(bytes), mediaType)) ?? bytes;
      },
      maskedBase64File: (base64, mediaType) =>
        engine.call((weir, core) => weir.redactBase64File(core.input(engine.checked(base64)), mediaType)) ?? base64,
      withheld: () => withheld(engine).compressed,
      digest: (text) => engine.runtime.call((core) => core.api.digest(core.input(text))),
      mcpMessage(message, { arguments: input, startedAtMs, ...call }) {
        const place = optionsJson({ ...call, startedAt: startedAtMs, observation: observer.observation() });
        return engine.run((weir, core) => weir.mcpResponse(core.input(engine.checked(message)), place, input));
      },
    },
  };
}

export const agentOf = (weir: Weir): AgentApi => (weir as Weir & { [KEY]: AgentApi })[KEY];
