import { Hono } from "hono";
import { agentOf } from "../agents/api.js";
import { fail, messageOf } from "../errors.js";
import { version } from "../generated/version.js";
import type { Config } from "../records/options.js";
import { servingOf } from "../serving.js";
import type { Weir } from "../types.js";
import { type Intake, SMALL_BYTES } from "./intake.js";
import { JSON_TYPE, jsonReply, reply, TEXT_TYPE } from "./reply.js";
import { type Body, MODEL, type Route, WORK } from "./work.js";

/** The routes that filter a text, and give its original back. A client of whittle calls most of them. */
export function compressRoutes(weir: Weir, intake: Intake): Hono {
  const app = new Hono();
  const [{ limits }, { offload, config }] = [weir, servingOf(weir)];

  const answering = (route: Route) => async (body: Body) =>
    (typeof body !== "string" && body.length > SMALL_BYTES && (await offload?.(route, body))) ||
    WORK[route](weir, body);

  app.post("/v1/compress", async ({ req }) => reply(await intake.take(req.raw, answering("compress")), JSON_TYPE));

  app.post("/v1/redact", async ({ req }) => reply(await intake.take(req.raw, answering("redact")), JSON_TYPE));

  // On an HTTP error the client sends the original, so there is none. An event with no room is read as an oversized one.
  app.post("/hook", async ({ req }) => {
    const clipped = async (chunks: AsyncIterable<Uint8Array>): Promise<Body> =>
      (await weir.hook(chunks, { readFiles: false, clips: true })) ?? "";
    const answer = await intake.take(req.raw, answering("hook"), clipped).catch(stopping);
    return reply(answer, answer.length > 0 ? JSON_TYPE : TEXT_TYPE);
  });

  app.get("/get", async ({ req }) => {
    const { id = "", grep, session } = req.query();
    if (!id && session) return reply(await agentOf(weir).listOriginals(session), TEXT_TYPE);
    const lines = req.queries("lines")?.join();
    const text = await weir.get(id, { lines, grep });
    if (text === undefined) throw fail("not_found", "no original has this alias: it may have expired");
    // A person who looks at an original takes back none of the savings.
    if (req.query("peek") === undefined) weir.recordFetch(id, text);
    return reply(text, TEXT_TYPE);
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
      settings: shown(config),
    }),
  );

  return app;
}

/** The reply to an event that could not be read, whose result then cannot be replaced: the agent is not to go on. */
function stopping(error: unknown): string {
  const stopReason = `toolweir could not check a tool's result for credentials: ${messageOf(error)}`;
  return JSON.stringify({ continue: false, stopReason });
}

/** The settings that shape a result. Of the two that may hold a secret, only how many entries they have. */
function shown({ secrets = [], allow = [], allowPaths, prose, fetchHint, ...rest }: Config): object {
  return { ...rest, secrets: secrets.length, allow: allow.length, prose };
}
