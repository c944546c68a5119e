import type { Engine } from "../core/engine.js";
import { tooLarge } from "../errors.js";
import type { Observer } from "../journal/observer.js";
import { byteMasker, type Masker, masker } from "../masker.js";
import type { CompressResult } from "../records/compress.js";
import type { Weir } from "../types.js";

/** What is known of the call that an MCP response answers. */
export interface McpCall {
  toolName?: string | undefined;
  /** As JSON text. */
  outputSchema?: string | undefined;
  maxTokens?: number | undefined;
  /** For the call's events. */
  startedAtMs?: number | undefined;
  isError?: boolean | undefined;
}

/** What the command line and the AI SDK's filter need of the core. It is no part of the public API. */
export interface AgentApi {
  /** The command that the model asked for, out of Claude Code's script. */
  commandInScript(script: string): string | undefined;
  /** How many characters Claude Code keeps of a command's output; of a picture, all. */
  commandBudget(command: string, exitCode: number, output: string): number | undefined;
  /** The tool whose commands go through the prefix, and the environment variable that names their session. */
  prefixNames(): [toolName: string, sessionVariable: string];
  /** Whether the hook has said that someone reads this command's output as it comes. It says so once. */
  isInBackground(session: string | undefined, command: string): Promise<boolean>;
  /** How much of an unfinished line can be shown already. */
  settledStart(line: string): string;
  /** `redactStream` without web streams, which take a short-lived process milliseconds to load. */
  masker(): Masker;
  /** The same for a file's bytes. What is not masked comes out as it went in. */
  byteMasker(): Masker<Uint8Array>;
  /** A file that holds text, masked in its own encoding. Any other as it is. */
  maskedFile(bytes: Uint8Array, mediaType: string): Uint8Array;
  maskedBase64File(base64: string, mediaType: string): string;
  /** A name for `text` that no other text has. */
  digest(text: string): string;
  /** Any JSON-RPC message from an MCP server, masked, and shrunk if it is a tool's result. */
  mcpMessage(message: string, call: McpCall): Promise<McpMessage>;
}

export interface McpMessage {
  json: string;
  maskedUris: [masked: string, real: string][];
}

interface McpResponse extends McpMessage {
  result: CompressResult | null;
  original: string | null;
}

/** Enough of an output to tell a picture by. */
const OPENING = 32;

const KEY = Symbol("toolweir.agent");

export function agentApi(engine: Engine, observer: Observer): { [KEY]: AgentApi } {
  return {
    [KEY]: {
      commandInScript: (script) => engine.runtime.call((core) => core.api.commandInScript(core.input(script))),
      commandBudget: (command, exitCode, output) =>
        engine.call((weir, core) => weir.commandBudget(core.input(command), exitCode, output.slice(0, OPENING))),
      prefixNames: () => engine.runtime.call(({ api }) => api.prefixNames() as [string, string]),
      isInBackground: (session, command) =>
        engine.run((weir, core) => weir.isInBackground(session, core.input(command), Date.now())),
      settledStart: (line) => engine.call((weir, core) => weir.settledStart(core.input(line))),
      masker: () => masker(engine),
      byteMasker: () => byteMasker(engine),
      maskedFile(bytes, mediaType) {
        if (bytes.length > engine.limits.maxInputBytes) throw tooLarge(engine.limits.maxInputBytes);
        return engine.call((weir, core) => weir.redactFile(core.input(bytes), mediaType)) ?? bytes;
      },
      maskedBase64File: (base64, mediaType) =>
        engine.call((weir, core) => weir.redactBase64File(core.input(engine.checked(base64)), mediaType)) ?? base64,
      digest: (text) => engine.runtime.call((core) => core.api.digest(core.input(engine.checked(text)))),
      async mcpMessage(message, call) {
        const { json, maskedUris, result, original } = await engine.run<McpResponse>((weir, core) =>
          weir.mcpResponse(core.input(engine.checked(message)), JSON.stringify(call)),
        );
        const { toolName, startedAtMs, isError } = call;
        const exitCode = isError ? 1 : undefined;
        if (result && observer.isListening)
          observer.compressed(original ?? result.compressed, { toolName, startedAtMs, exitCode }, result);
        return { json, maskedUris };
      },
    },
  };
}

export const agentOf = (weir: Weir): AgentApi => (weir as Weir & { [KEY]: AgentApi })[KEY];
