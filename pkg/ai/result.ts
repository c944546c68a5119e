// Hands one tool result to the core, and puts what comes back into the SDK's shape.
import { agentOf } from "../agents/api.js";
import { codeOf } from "../errors.js";
import type { CompressOptions, Weir } from "../types.js";
import { inputJson } from "./guard.js";
import { maskedPart, maskedPicture, maskedText } from "./mask.js";
import { SentResults } from "./sent.js";
import type { Call, Output, Part } from "./shapes.js";

/** Providers' tools that give a screenshot or tools' schemas, in which a key named `password` holds no password. */
const GIVES_NO_DATA = /\.(computer|tool_search)/;

const isValue = ({ type, value }: Output): boolean =>
  type !== "content" && type !== "execution-denied" && (typeof value !== "string" || type.endsWith("json"));

function textsOf({ type, value, reason }: Output): string[] {
  if (type === "execution-denied") return reason ? [reason] : [];
  if (type !== "content") return [value as string];
  return (value as Part[]).filter((part) => part.type === "text").map(({ text = "" }) => text);
}

async function withTexts(weir: Weir, output: Output, texts: string[], options: CompressOptions): Promise<Output> {
  if (output.type === "execution-denied") return output.reason ? { ...output, reason: texts[0] } : output;
  if (output.type !== "content") return { ...output, value: texts[0] };
  const [left, value] = [texts.values(), [] as Part[]];
  for (const part of output.value as Part[]) {
    value.push(part.type === "text" ? { ...part, text: left.next().value } : await maskedPart(weir, part, options));
  }
  return { ...output, value };
}

/** All that a model reads of `output`, as JSON text: its value, or the list of its texts. */
export const givenOf = (output: Output): string =>
  isValue(output) ? inputJson(output.value) : JSON.stringify(textsOf(output));

/** What a model is sent for `output`. `defaults` count only the first time: a result that was sent stays as it was. */
export async function filteredOutput(
  weir: Weir,
  output: Output,
  call: Call,
  options: CompressOptions,
  defaults: CompressOptions = {},
): Promise<Output> {
  const [sent, { toolCallId, run }] = [SentResults.of(weir), call];
  const asText = (value: string): Output => ({
    ...output,
    type: output.type === "error-json" ? "error-text" : "text",
    value,
  });

  async function told(given: string, shape: string, more?: CompressOptions): Promise<string> {
    const { exitCode } = Object(call.output);
    const [isDenied, input] = [output.type === "execution-denied", inputJson(call.input ?? {})];
    const { replacement } = await agentOf(weir).converse(
      {
        what: "end",
        id: toolCallId,
        name: call.toolName,
        input: input.length <= weir.limits.maxInputBytes ? input : undefined,
        ...run,
        exitCode: typeof exitCode === "number" ? exitCode | 0 : undefined,
        outcome: call.isCancelled || isDenied ? "cancelled" : output.type.startsWith("error") ? "failed" : undefined,
        isOld: call.isOld,
        shape,
        options: { ...defaults, ...options, ...more },
      },
      given,
    );
    return replacement ?? given;
  }

  async function filtered(given: string, shape: string): Promise<unknown> {
    if (!toolCallId) return JSON.parse(await told(given, shape));
    if (!run && sent.isOwn(options.session, toolCallId, given)) return JSON.parse(given);
    // A model that repeats an id gets the same bytes for both results, so the later must not refer to the earlier.
    const filter = (isKnown: boolean): Promise<string> => told(given, shape, isKnown ? { repeats: false } : {});
    return JSON.parse(await sent.once([toolCallId, options], given, filter, Boolean(run)));
  }

  async function whole(): Promise<Output> {
    if (!isValue(output))
      return withTexts(weir, output, (await filtered(givenOf(output), "texts")) as string[], options);
    if (GIVES_NO_DATA.test(call.providerId ?? "")) return piecemeal();
    const value = await filtered(givenOf(output), call.providerId ? "fixed" : "value");
    return typeof value === "string" && typeof output.value !== "string" ? asText(value) : { ...output, value };
  }

  /** Each string is masked by itself; one past the input limit becomes its ends. The call is still recorded. */
  async function piecemeal(mask = (text: string): string => maskedText(weir, text, options.session)): Promise<Output> {
    const leaf = (text: string): string => (text.startsWith("data:image/") ? maskedPicture(weir, text) : mask(text));
    await filtered("[]", "texts").catch(() => {});
    if (!isValue(output)) return withTexts(weir, output, textsOf(output).map(mask), options);
    if (!call.providerId) return asText(mask(givenOf(output)));
    return { ...output, value: JSON.parse(givenOf(output), (_key, it) => (typeof it === "string" ? leaf(it) : it)) };
  }

  const result = await whole().catch((error: unknown) => {
    if (codeOf(error) === "core_failed") return piecemeal(agentOf(weir).withheld);
    if (codeOf(error) === "too_large") return piecemeal(isValue(output) && !call.providerId ? weir.excerpt : undefined);
    throw error;
  });
  if (toolCallId) sent.noteOwn(options.session, toolCallId, givenOf(result));
  return result;
}
