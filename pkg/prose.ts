import { fail } from "./errors.js";
import { textWithin } from "./server/body.js";
import type { ProseService } from "./types.js";

/** An agent waits for this on each call. Past it, the prose passes as it is. */
const PROSE_TIMEOUT_MS = 8000;

/** A useful reply is shorter than the prose, even with each character escaped, but for its other fields. */
const ESCAPE_BYTES = 6;
const OTHER_FIELDS_BYTES = 1 << 16;

/** A client of the service at `url`, which speaks whittle's `/v1/compress`. */
export function proseService(url: string): ProseService {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw fail("invalid_option", "prose: expected an http(s) URL");
  const { origin, pathname, search, username, password } = new URL(url);
  const endpoint = `${origin}${pathname.replace(/\/+$/, "")}/v1/compress${search}`;
  const headers = { "content-type": "application/json", ...basicAuthorization(username, password) };

  return async (content, { rate }) => {
    const exchange = new AbortController();
    const timer = setTimeout(() => exchange.abort(), PROSE_TIMEOUT_MS);
    try {
      const body = JSON.stringify({ content, content_class: "prose", rate });
      // The text goes where the user said, and nowhere else.
      const response = await fetch(endpoint, {
        method: "POST",
        headers,
        body,
        redirect: "manual",
        signal: exchange.signal,
      });
      if (!response.ok) throw new Error(`the prose service answered ${response.status}`);
      const { action, compressed } = JSON.parse(
        await textWithin(response, content.length * ESCAPE_BYTES + OTHER_FIELDS_BYTES),
      );
      return action === "compressed" && typeof compressed === "string" ? compressed : undefined;
    } catch (error) {
      throw exchange.signal.aborted ? new DOMException("the prose service took too long", "TimeoutError") : error;
    } finally {
      clearTimeout(timer);
      // Drops a reply that was not read to its end.
      exchange.abort();
    }
  };
}

/** `fetch` refuses a URL with a password in it, where whittle sends it as this header. */
function basicAuthorization(username: string, password: string): { authorization?: string } {
  if (!username && !password) return {};
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number(`0x${hex}`)),
  );
  return { authorization: `Basic ${btoa(bytes)}` };
}
