import { Hono } from "hono";
import { fail } from "../errors.js";
import { version } from "../generated/version.js";
import type { CompressOptions, Weir } from "../types.js";
import { chunksOf, jsonBody } from "./body.js";

/** whittle names its prose model here. Ours is the service's business. */
const MODEL = "toolweir";

/** The request's fields, and the options that they stand for. */
const OPTIONS = {
  tool_name: "toolName",
  content_type: "contentType",
  content_class: "contentClass",
  intent: "intent",
  rate: "rate",
  min_tokens: "minTokens",
  command: "command",
  exit_code: "exitCode",
  max_tokens: "maxTokens",
  lossless: "lossless",
} satisfies Record<string, keyof CompressOptions>;

/** The routes that a client of whittle calls. */
export function compressRoutes(weir: Weir): Hono {
  const app = new Hono();
  const { limits } = weir;

  app.post("/v1/compress", async (context) => {
    const began = performance.now();
    const body = await jsonBody(context.req.raw, limits.maxInputBytes);
    const content = body.content ?? "";
    if (typeof content !== "string") throw fail("invalid_option", "content: expected a string");
    // To whittle, a negative minimum means the default.
    if (Number(body.min_tokens) < 0) body.min_tokens = undefined;
    const options = Object.entries(OPTIONS).map(([field, option]) => [option, body[field] ?? undefined]);
    const result = await weir.compress(content, Object.fromEntries(options));
    return context.json({ ...result, latency_ms: Math.round(performance.now() - began), model: MODEL, version });
  });

  // On an HTTP error the client sends the original, so there is none. An empty answer means "no change".
  app.post("/hook", async (context) => {
    const reply = await weir.hook(chunksOf(context.req.raw)).catch(() => undefined);
    return context.body(reply ?? "", 200, reply ? { "content-type": "application/json" } : {});
  });

  app.get("/get", async (context) => {
    const { id = "", lines, grep } = context.req.query();
    const text = await weir.get(id, { lines, grep });
    if (text === undefined) throw fail("not_found", "no original has this alias: it may have expired");
    return context.text(text, 200, { "x-content-type-options": "nosniff", "cache-control": "no-store" });
  });

  app.get("/health", (context) => context.json({ status: "ok", version }));

  app.get("/v1/info", (context) =>
    context.json({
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

  for (const { path, method } of [...app.routes]) {
    app.all(path, (context) => context.text("method not allowed", 405, { allow: method }));
  }
  return app;
}
