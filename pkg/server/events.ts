import { Hono } from "hono";
import { codeOf, fail, messageOf } from "../errors.js";
import type { Feed, Journal, JournalPage } from "../journal/types.js";
import type { Weir } from "../types.js";
import { jsonValue } from "./body.js";
import { jsonReply, reply } from "./reply.js";

/** Other processes write to the journal too, and tell nobody. */
const LOOK_MS = 100;

/** Proxies close a connection that stays silent for long. */
const HEARTBEAT_MS = 15_000;

/** Each event is checked, masked and written while other requests wait. */
const MAX_POSTED_EVENTS = 4096;

/** The journal's records as pages and as a stream, and the way in for other processes' events. */
export function eventRoutes(weir: Weir, signal: AbortSignal | undefined): Hono {
  const app = new Hono();
  const journal = weir.feed.open();

  app.get("/poll", ({ req }) => jsonReply(read(journal, position(req.query("after")))));

  app.get("/events", ({ req }) => {
    const after = position(req.header("last-event-id") || req.query("after"));
    // Otherwise nginx holds a stream back.
    return reply(stream(journal, after, signal), "text/event-stream", 200, { "x-accel-buffering": "no" });
  });

  app.post("/v1/events", async ({ req }) => {
    const taken = take(weir.feed, await jsonValue(req.raw, weir.limits.maxInputBytes));
    const [first] = taken.rejected;
    return first ? jsonReply({ error: first.error, code: first.code, ...taken }, 400) : jsonReply(taken);
  });

  return app;
}

function position(text = "0"): number {
  if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw fail("invalid_option", "after: expected the seq of a record, or 0");
}

function read(journal: Journal | undefined, after: number): JournalPage {
  return journal?.read(after) ?? { records: [], next: after, gap: false, more: false };
}

/** Reads a page only when the reader has taken the one before, so a slow reader costs no more than a fast one. */
function stream(
  journal: Journal | undefined,
  start: number,
  signal: AbortSignal | undefined,
): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  let [after, isOpen] = [start, true];

  async function next(): Promise<string> {
    for (const since = Date.now(); isOpen && !signal?.aborted && Date.now() - since < HEARTBEAT_MS; ) {
      const page = read(journal, after);
      const gap = page.gap ? `event: gap\ndata: ${JSON.stringify({ gap: true, after })}\n\n` : "";
      const text =
        gap + page.records.map((record) => `id: ${record.seq}\ndata: ${JSON.stringify(record)}\n\n`).join("");
      after = page.next;
      // Also between pages, so that a reader who is catching up does not hold up other requests.
      await new Promise((resolve) => setTimeout(resolve, text || page.more ? 0 : LOOK_MS));
      if (text) return text;
    }
    return ":\n\n";
  }

  return new ReadableStream(
    {
      start: (controller) => controller.enqueue(encoder.encode(": open\n\n")),
      async pull(controller) {
        const text = await next();
        if (!isOpen) return;
        controller.enqueue(encoder.encode(text));
        if (signal?.aborted) controller.close();
      },
      cancel() {
        isOpen = false;
      },
    },
    { highWaterMark: 0 },
  );
}

interface Rejection {
  index: number;
  code: string;
  error: string;
}

/** The body is one event, an array of them, or `{ session, scope, events }`. Each event stands or falls alone. */
function take(feed: Feed, body: unknown): { accepted: number; rejected: Rejection[] } {
  const isBatch = typeof body === "object" && body !== null && "events" in body;
  const { events, session, scope }: Record<string, unknown> = isBatch ? body : { events: [body].flat() };
  if (!Array.isArray(events)) throw fail("invalid_option", "events: expected an array");
  if (events.length > MAX_POSTED_EVENTS) throw fail("too_large", `a request takes at most ${MAX_POSTED_EVENTS} events`);
  const place = { session: optionalText("session", session), scope: optionalText("scope", scope) };
  const rejected = events.flatMap((event, index) => {
    try {
      feed.accept(event, place);
      return [];
    } catch (error) {
      return { index, code: codeOf(error) ?? "invalid_event", error: messageOf(error) };
    }
  });
  return { accepted: events.length - rejected.length, rejected };
}

function optionalText(name: string, value: unknown): string | undefined {
  if (value === undefined || value === null || typeof value === "string") return value ?? undefined;
  throw fail("invalid_option", `${name}: expected a string`);
}
