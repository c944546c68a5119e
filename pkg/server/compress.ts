import { Hono } from "hono";
import { agentOf } from "../agents/api.js";
import { fail } from "../errors.js";
import { version } from "../generated/version.js";
import type { CompressOptions, Weir } from "../types.js";
import { chunksOf, jsonBody } from "./body.js";
import { jsonReply, reply } from "./reply.js";

/** whittle names its prose model here. Ours is the service's business. */
const MODEL = "toolweir";

/** The core counts in 32 bits, whittle in 64. No text has as many tokens. */
const MAX_COUNT = 2 ** 31 - 1;

const TEXT = "text/plain; charset=utf-8";

/** The request's fields, and the options that they stand for. */
const OPTIONS = new Map<string, keyof CompressOptions | "content">([
  ["content", "content"],
  ["tool_name", "toolName"],
  ["content_type", "contentType"],
  ["content_class", "contentClass"],
  ["intent", "intent"],
  ["rate", "rate"],
  ["min_tokens", "minTokens"],
  ["command", "command"],
  ["exit_code", "exitCode"],
  ["max_tokens", "maxTokens"],
  ["lossless", "lossless"],
  ["session", "session"],
  ["repeats", "repeats"],
]);

/** Reads a body as whittle does: names in any case, and `null`, `""` or a negative minimum for the default. */
function parseRequest(body: Record<string, unknown>): CompressOptions & { content?: unknown } {
  const request: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(body)) {
    const option = OPTIONS.get(field.toLowerCase());
    if (option && value !== null && value !== "") request[option] = value;
  }
  if (Number(request.minTokens) < 0) request.minTokens = undefined;
  if (Number(request.minTokens) > MAX_COUNT) request.minTokens = MAX_COUNT;
  return request;
}

/** The routes that a client of whittle calls. */
export function compressRoutes(weir: Weir): Hono {
  const app = new Hono();
  const { limits } = weir;

  app.post("/v1/compress", async ({ req }) => {
    const began = performance.now();
    const { content = "", ...options } = parseRequest(await jsonBody(req.raw, limits.maxInputBytes));
    if (typeof content !== "string") throw fail("invalid_option", "content: expected a string");
    const result = await weir.compress(content, options);
    return jsonReply({ ...result, latency_ms: Math.round(performance.now() - began), model: MODEL, version });
  });

  // On an HTTP error the client sends the original, so there is none. An empty answer means "no change".
  app.post("/hook", async ({ req }) => {
    const answer = await weir.hook(chunksOf(req.raw), { readFiles: false }).catch(() => undefined);
    return reply(answer ?? "", answer ? "application/json" : TEXT);
  });

  app.get("/get", async ({ req }) => {
    const { id = "", grep, session } = req.query();
    if (!id && session) return reply(await agentOf(weir).listOriginals(session), TEXT);
    const lines = req.queries("lines")?.join();
    const text = await weir.get(id, { lines, grep });
    if (text === undefined) throw fail("not_found", "no original has this alias: it may have expired");
    // A person who looks at an original takes back none of the savings.
    if (req.query("peek") === undefined) weir.recordFetch(id, text);
    return reply(text, TEXT);
  });

  app.get("/health", () => jsonReply({ status: "ok", version }));

  app.get("/v1/info", () =>
    jsonReply({
      service: "toolweir",
      version,
      model: MODEL,
      method: "redaction, then structural compression by kind of content",
      limits: {
        max_input_bytes: limits.maxInputBytes,
        max_chars: limits.maxChars,
        prose_max_chars: limits.proseMaxChars,
      },
    }),
  );

  return app;
}
