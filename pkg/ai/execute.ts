// Stands around a tool's `execute`: guards and times the call, and filters what it throws.
import { isAbort } from "../activity/wrap.js";
import type { CompressOptions, Weir } from "../types.js";
import { admitted, inputJson, needsGuard, standsBefore } from "./guard.js";
import { maskedText } from "./mask.js";
import { filteredOutput } from "./result.js";
import { type Run, Runs } from "./runs.js";
import { SentResults } from "./sent.js";
import type { Call } from "./shapes.js";

export type Execute = (input: unknown, ...more: unknown[]) => unknown;

const isStream = (value: unknown): value is AsyncIterable<unknown> => Symbol.asyncIterator in Object(value);

/** What the tool gets in place of a write's masks stays out of the conversation. */
export function observedExecute(
  weir: Weir,
  toolName: string,
  tool: { execute: Execute },
  options: CompressOptions,
): Execute {
  standsBefore(weir, toolName);
  const [{ execute }, { session }, runs] = [tool, options, Runs.of(weir)];
  const streams = Object.prototype.toString.call(execute) === "[object AsyncGeneratorFunction]";

  return (input, ...more) => {
    const { toolCallId } = Object(more[0]) as Call;
    const [json, startedAt] = [inputJson(input), Date.now()];
    const call: Call = { toolCallId, toolName, input };
    let [began, opened]: [number, Promise<unknown> | undefined] = [performance.now(), undefined];
    runs.take(session, toolCallId, true);
    async function run(): Promise<Run> {
      const durationMs = Math.round(performance.now() - began);
      await opened;
      return { startedAt, durationMs };
    }
    const fail = async (error: unknown): Promise<never> => {
      throw await filteredError(weir, error, { ...call, run: await run(), isCancelled: isAbort(error, more) }, options);
    };

    async function start(): Promise<{ result: unknown }> {
      const allowed = await admitted(weir, { ...call, run: { startedAt } }, json, options);
      began = performance.now();
      return { result: execute.call(tool, allowed, ...more) };
    }
    async function* streamed(results: () => Promise<unknown>): AsyncGenerator<unknown> {
      try {
        yield* (await results()) as AsyncIterable<unknown>;
        runs.add(session, toolCallId, await run());
      } catch (error) {
        await fail(error);
      }
    }
    async function awaited(pending: unknown): Promise<unknown> {
      let result = await pending;
      // It is too late to tell the SDK that this one streams. Its last value is its result.
      if (isStream(result)) for await (result of result as AsyncIterable<unknown>);
      runs.add(session, toolCallId, await run());
      return result;
    }

    // The SDK takes a stream only if it gets one at once. So a tool waits only if its call could be refused, as one
    // with a mask or `toolweir trust` is, or if a file is to be read before it.
    if (needsGuard(json, {}) || (session && (options.cwd || json.includes("trust")))) {
      const result = async (): Promise<unknown> => (await start()).result;
      return streams ? streamed(result) : awaited(result()).catch(fail);
    }
    if (session) opened = admitted(weir, { ...call, run: { startedAt } }, json, options).catch(() => {});
    try {
      const result = execute.call(tool, input, ...more);
      return isStream(result) ? streamed(async () => result) : awaited(result).catch(fail);
    } catch (error) {
      return fail(error);
    }
  };
}

/**
 * `error` itself if it stays as it is. The SDK sends an error without calling `toModelOutput`: `ai` 6 its `message`, `ai` 7
 * its `toString()`, and both any other value's JSON.
 */
async function filteredError(weir: Weir, error: unknown, call: Call, options: CompressOptions): Promise<unknown> {
  const whole = typeof error === "string" || error instanceof Error ? String(error) : inputJson(error);
  const message = error instanceof Error ? String(error.message) : whole;
  const sent = String((await filteredOutput(weir, { type: "error-text", value: message }, call, options)).value);
  const start = whole.endsWith(message) ? whole.slice(0, whole.length - message.length) : undefined;
  // A name and a message may give a credential away only together.
  const sentWhole = maskedText(weir, start === undefined ? whole : start + sent, options.session);
  SentResults.of(weir).noteOwn(options.session, call.toolCallId, JSON.stringify([sentWhole]));
  if (sentWhole === whole && sent === message) return error;
  return Object.defineProperty(new Error(sent, { cause: error }), "toString", { value: () => sentWhole });
}
