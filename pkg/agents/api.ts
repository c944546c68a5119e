import type { Engine } from "../core/engine.js";
import type { Observer } from "../journal/observer.js";
import { type Masker, masker } from "../masker.js";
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

/** What the shell prefix and the proxy need of the core. It is no part of the public API. */
export interface AgentApi {
  /** The command that the model asked for, out of Claude Code's script. */
  commandInScript(script: string): string | undefined;
  /** How many characters Claude Code keeps of a command's output; of a picture, all. */
  commandBudget(command: string, exitCode: number, output: string): number | undefined;
  /** The reply to a hook event that only tells the model what a mask is. */
  maskNotice(eventName: string): string;
  /** `redactStream` without web streams, which take a short-lived process milliseconds to load. */
  masker(): Masker;
  /** A JSON-RPC response to a tool call, masked and shrunk. */
  mcpResponse(message: string, call: McpCall): Promise<string>;
}

interface McpResponse {
  json: string;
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
      maskNotice: (eventName) => engine.runtime.call(({ api }) => api.maskNotice(eventName)),
      masker: () => masker(engine),
      async mcpResponse(message, call) {
        const { json, result, original } = await engine.run<McpResponse>((weir, core) =>
          weir.mcpResponse(core.input(engine.checked(message)), JSON.stringify(call)),
        );
        const { toolName, startedAtMs, isError } = call;
        const exitCode = isError ? 1 : undefined;
        if (result && observer.isListening)
          observer.compressed(original ?? result.compressed, { toolName, startedAtMs, exitCode }, result);
        return json;
      },
    },
  };
}

export const agentOf = (weir: Weir): AgentApi => (weir as Weir & { [KEY]: AgentApi })[KEY];
