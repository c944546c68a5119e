// Masks what is not shrunk: a message's text, files and errors.
import { agentOf } from "../agents/api.js";
import { codeOf } from "../errors.js";
import type { CompressOptions, Weir } from "../types.js";
import { SentTexts } from "./sent.js";
import type { FileData, Part } from "./shapes.js";

/** Files that a model does not get as text, and that may therefore be of any size. */
const MEDIA = /^(image|audio|video|application\/pdf)/;

/** `text` masked; past the input limit, its masked ends. */
export function maskedText(weir: Weir, text: string, session?: string): string {
  try {
    return weir.redactText(text, { session }).text;
  } catch (error) {
    if (codeOf(error) !== "too_large") throw error;
    return weir.excerpt(text);
  }
}

/**
 * A text or JSON text, masked in `call.session`. It keeps the bytes that it was first sent with under `id`, though the
 * session goes on learning.
 */
export function maskedInSession(
  weir: Weir,
  id: string,
  text: string,
  isJson: boolean,
  call: CompressOptions,
): Promise<string> {
  const masked = (): Promise<string> => agentOf(weir).redactIn(text, isJson, call);
  return SentTexts.of(weir).once(`${call.session} ${id} masked`, {}, text, masked);
}

/** A part with its text, or the file that it holds, masked. */
export function maskedPart(weir: Weir, part: Part): Part {
  const masked = { ...part };
  for (const key of ["text", "reason", "filename"] as const) {
    if (typeof part[key] === "string") masked[key] = maskedText(weir, part[key]);
  }
  const mediaType = part.mediaType ?? "";
  try {
    if (part.data) masked.data = maskedData(weir, part.data, mediaType);
    if (typeof part.url === "string") masked.url = maskedUrl(weir, part.url);
    return masked;
  } catch (error) {
    if (codeOf(error) !== "too_large") throw error;
    if (MEDIA.test(mediaType || part.type)) return masked;
    return { type: "text", text: "[toolweir withheld a file: it is too large to be checked for credentials]" };
  }
}

function maskedData(weir: Weir, data: FileData, mediaType: string): FileData {
  if (typeof data === "string") {
    // Base64 has no colon.
    const isUrl = /^[a-z][a-z\d+.-]{0,30}:/i.test(data);
    return isUrl ? maskedUrl(weir, data) : agentOf(weir).maskedBase64File(data, mediaType);
  }
  if (data instanceof URL) return data.protocol === "data:" ? new URL(maskedUrl(weir, data.href)) : data;
  if (ArrayBuffer.isView(data)) return agentOf(weir).maskedFile(data, mediaType);
  if (!("type" in data)) return agentOf(weir).maskedFile(new Uint8Array(data), mediaType);
  if (data.text !== undefined) return { ...data, text: maskedText(weir, data.text) };
  if (data.data) return { ...data, data: maskedData(weir, data.data, mediaType) };
  return data.url ? { ...data, url: maskedData(weir, data.url, mediaType) } : data;
}

/** A `data:` URL holds a file. Any other is for the provider to fetch, which its signature allows and a mask would not. */
export function maskedUrl(weir: Weir, url: string): string {
  const [head, mediaType = ""] = /^data:([^,]*),/i.exec(url) ?? [];
  if (!head) return url;
  const body = url.slice(head.length);
  const isBase64 = /;base64$/i.test(mediaType);
  return head + (isBase64 ? agentOf(weir).maskedBase64File(body, mediaType) : maskedText(weir, body));
}

/** `execute`, with what it throws masked. The SDK sends an error to the model without calling `toModelOutput`. */
export function maskingErrors<Words extends unknown[]>(
  weir: Weir,
  execute: (...words: Words) => unknown,
  session: string | undefined,
): (...words: Words) => unknown {
  function rethrow(error: unknown): never {
    throw maskedError(weir, error, session);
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

/** `error` itself if it is clean. `ai` 6 sends an error's `message`, `ai` 7 its `toString()`, and both any other value's JSON. */
function maskedError(weir: Weir, error: unknown, session: string | undefined): unknown {
  const json = typeof error === "string" || error instanceof Error ? undefined : JSON.stringify(error);
  const whole = json ?? String(error);
  const message = error instanceof Error ? String(error.message) : whole;
  const [maskedWhole, maskedMessage] = [maskedText(weir, whole, session), maskedText(weir, message, session)];
  if (maskedWhole === whole && maskedMessage === message) return error;
  return Object.defineProperty(new Error(maskedMessage, { cause: error }), "toString", { value: () => maskedWhole });
}
