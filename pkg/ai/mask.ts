// Masks what is not shrunk: a message's text, and files.
import { agentOf } from "../agents/api.js";
import { codeOf } from "../errors.js";
import type { CompressOptions, Weir } from "../types.js";
import { SentResults } from "./sent.js";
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

/** A message's text, masked in `call.session`. It keeps the bytes that it was first sent with, though the session learns on. */
export function maskedInSession(weir: Weir, text: string, call: CompressOptions): Promise<string> {
  const masked = async (): Promise<string> => (await agentOf(weir).redactIn(text, false, call)).text;
  return SentResults.of(weir).once(["message", call.session], text, masked);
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
