import { fail, tooLarge } from "../errors.js";

/** A body as it arrives. */
export async function* chunksOf(message: Request | Response): AsyncGenerator<Uint8Array> {
  const reader = message.body?.getReader();
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) yield next.value;
}

/** A body that is JSON. One past `limit` is refused without being buffered. */
export async function jsonValue(request: Request, limit: number): Promise<unknown> {
  const declared = request.headers.get("content-length");
  if (Number(declared) > limit) throw tooLarge(limit);
  const text = declared === null ? await textWithin(request, limit) : await request.text();
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw fail("invalid_json", "invalid json: expected an object");
  }
}

/** The same for a body that has to be an object. */
export async function jsonBody(request: Request, limit: number): Promise<Record<string, unknown>> {
  const body = await jsonValue(request, limit);
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body as Record<string, unknown>;
  throw fail("invalid_json", "invalid json: expected an object");
}

/** A body of unknown length, which is given up on as soon as it is past `limit`. */
export async function textWithin(message: Request | Response, limit: number): Promise<string> {
  const decoder = new TextDecoder();
  let [text, size] = ["", 0];
  for await (const chunk of chunksOf(message)) {
    size += chunk.length;
    if (size > limit) throw tooLarge(limit);
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}
