// Masks what is not shrunk: a message's text, and files.
import { agentOf } from "../agents/api.js";
import { codeOf } from "../errors.js";
import type { CompressOptions, Weir } from "../types.js";
import { SentResults } from "./sent.js";
import type { FileData, Part } from "./shapes.js";

type Place = Pick<CompressOptions, "session" | "cwd">;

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

/** The same in a session, if there is one. It keeps the bytes that it was first sent with, though the session learns on. */
export async function maskedIn(weir: Weir, text: string, { session, cwd }: Place): Promise<string> {
  // A character takes at most three bytes.
  if (!session || text.length * 3 > weir.limits.maxInputBytes) return maskedText(weir, text, session);
  const masked = async (): Promise<string> => (await agentOf(weir).redactIn(text, false, { session, cwd })).text;
  return SentResults.of(weir).once(["message", session], text, masked);
}

/** A part with its text, or the file that it holds, masked. */
export async function maskedPart(weir: Weir, part: Part, place: Place): Promise<Part> {
  const masked = { ...part };
  for (const key of ["text", "reason", "filename"] as const) {
    if (typeof part[key] === "string") masked[key] = await maskedIn(weir, part[key], place);
  }
  const mediaType = part.mediaType ?? "";
  try {
    if (part.data) masked.data = await maskedData(weir, part.data, mediaType, place);
    if (typeof part.url === "string") masked.url = await maskedUrl(weir, part.url, place);
    return masked;
  } catch (error) {
    if (codeOf(error) !== "too_large") throw error;
    if (MEDIA.test(mediaType || part.type)) return masked;
    return { type: "text", text: "[toolweir withheld a file: it is too large to be checked for credentials]" };
  }
}

async function maskedData(weir: Weir, data: FileData, mediaType: string, place: Place): Promise<FileData> {
  if (typeof data === "string") {
    // Base64 has no colon.
    const isUrl = /^[a-z][a-z\d+.-]{0,30}:/i.test(data);
    return isUrl ? maskedUrl(weir, data, place) : maskedBase64(weir, data, mediaType, place);
  }
  if (data instanceof URL) return data.protocol === "data:" ? new URL(await maskedUrl(weir, data.href, place)) : data;
  if (ArrayBuffer.isView(data) || !("type" in data)) {
    const bytes = ArrayBuffer.isView(data) ? data : new Uint8Array(data);
    return agentOf(weir).maskedFile((await inSession(weir, () => bytes, mediaType, place)) ?? bytes, mediaType);
  }
  if (data.text !== undefined) return { ...data, text: await maskedIn(weir, data.text, place) };
  if (data.data) return { ...data, data: await maskedData(weir, data.data, mediaType, place) };
  return data.url ? { ...data, url: await maskedData(weir, data.url, mediaType, place) } : data;
}

/** A `data:` URL holds a file. Any other is for the provider to fetch, which its signature allows and a mask would not. */
async function maskedUrl(weir: Weir, url: string, place: Place): Promise<string> {
  const [head, mediaType = ""] = /^data:([^,]*),/i.exec(url) ?? [];
  if (!head) return url;
  const [body, isBase64] = [url.slice(head.length), /;base64$/i.test(mediaType)];
  return head + (await (isBase64 ? maskedBase64(weir, body, mediaType, place) : maskedIn(weir, body, place)));
}

async function maskedBase64(weir: Weir, base64: string, mediaType: string, place: Place): Promise<string> {
  const decoded = (): Uint8Array => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const bytes = await inSession(weir, decoded, mediaType, place);
  const encoded = bytes && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return agentOf(weir).maskedBase64File(encoded ?? base64, mediaType);
}

/** A file in UTF-8 as its session masks it, if that changes it. The core then masks any file in its own encoding. */
async function inSession(
  weir: Weir,
  bytes: () => Uint8Array,
  mediaType: string,
  place: Place,
): Promise<Uint8Array | undefined> {
  if (!place.session || MEDIA.test(mediaType)) return undefined;
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes());
  } catch {
    return undefined;
  }
  const masked = await maskedIn(weir, text, place);
  return masked === text ? undefined : new TextEncoder().encode(masked);
}

/** A screenshot in a `data:` URL, which stays as it is unless it turns out to be text. */
export function maskedPicture(weir: Weir, url: string): string {
  const [head, mediaType = ""] = /^data:([^,]*;base64),/i.exec(url) ?? [];
  return head ? head + agentOf(weir).maskedBase64File(url.slice(head.length), mediaType) : maskedText(weir, url);
}
