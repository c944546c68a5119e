/** An escaped backslash, or the escape of half a surrogate pair: `JSON.stringify` escapes no whole one. */
const HALF_PAIR = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;

/** `value` as JSON text that the core can read, which takes no half of a surrogate pair. */
export function toJson(value: unknown): string {
  return withoutHalfPairs(JSON.stringify(value) ?? "null");
}

export function withoutHalfPairs(json: string): string {
  return json.includes("\\ud") ? json.replace(HALF_PAIR, (found) => (found === "\\\\" ? found : "\ufffd")) : json;
}
