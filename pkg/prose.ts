import { fail } from "./errors.js";
import type { ProseService } from "./types.js";

/** An agent waits for this on each call. Past it, the prose passes as it is. */
const PROSE_TIMEOUT_MS = 8000;

/** A client of the service at `url`, which speaks whittle's `/v1/compress`. */
export function proseService(url: string): ProseService {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw fail("invalid_option", "prose: expected an http(s) URL");
  const endpoint = `${url.replace(/\/+$/, "")}/v1/compress`;
  return async (content, { rate }) => {
    const response = await fetch(endpoint, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ content, content_class: "prose", rate }),
      redirect: "manual",
      signal: AbortSignal.timeout(PROSE_TIMEOUT_MS),
    });
    if (!response.ok) throw new Error(`the prose service answered ${response.status}`);
    const { action, compressed } = (await response.json()) as { action?: unknown; compressed?: unknown };
    return action === "compressed" && typeof compressed === "string" ? compressed : undefined;
  };
}
