import { tooLarge } from "../errors.js";

/** A body as it arrives. */
export async function* chunksOf(message: Request | Response): AsyncGenerator<Uint8Array> {
  const reader = message.body?.getReader();
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) yield next.value;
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
