import { Hono } from "hono";
import { codeOf, fail, messageOf } from "../errors.js";
import { statsJson, statsReader } from "../journal/stats.js";
import type { Feed, Journal, JournalPage } from "../journal/types.js";
import type { Weir } from "../types.js";
import type { Intake } from "./intake.js";
import { jsonReply, reply } from "./reply.js";
import { jsonOf } from "./work.js";

/** Other processes write to the journal too, and tell nobody. */
const LOOK_MS = 100;

/** Proxies close a connection that stays silent for long. */
const HEARTBEAT_MS = 15_000;

const MAX_POSTED_EVENTS = 4096;

/** So many are checked, masked and written while other requests wait. */
const EVENTS_AT_ONCE = 64;

/** The journal's records as pages, as a stream and summed up, and the way in for other processes' events. */
export function eventRoutes(weir: Weir, intake: Intake, signal: AbortSignal | undefined): Hono {
  const app = new Hono();
  const journal = weir.feed.open();

  app.get("/poll", ({ req }) => jsonReply(read(journal, position(req.query("after")))));

  app.get("/events", ({ req }) => {
    const after = position(req.header("last-event-id") || req.query("after"));
    // Otherwise nginx holds a stream back.
    return reply(stream(journal, after, signal), "text/event-stream", 200, { "x-accel-buffering": "no" });
  });

  const stats = statsReader(weir, journal);
  app.get("/stats", async ({ req }) => {
    const { days, session } = req.query();
    if (days !== undefined && !(Number(days) > 0)) throw fail("invalid_option", "days: expected a positive number");
    return jsonReply(statsJson(await stats({ days: days === undefined ? days : Number(days), session })));
  });

  app.post("/v1/events", async ({ req }) => {
    const taken = await intake.take(req.raw, (body) => take(weir.feed, jsonOf(body)));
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

/** Gives one page after another. Another journal may have taken this one's place, and have the same numbers: that is a gap. */
function following(journal: Journal | undefined, start: number): () => { page: JournalPage; after: number } {
  let next = start;
  let last: { after: number; json: string } | undefined;
  return () => {
    let [after, from, page] = [next, next, read(journal, next)];
    if (
      last &&
      page.next !== after &&
      !page.gap &&
      JSON.stringify(read(journal, last.after).records[0]) !== last.json
    ) {
      [from, page] = [0, { ...read(journal, 0), gap: true }];
    }
    const record = page.records.at(-1);
    if (record || page.gap) last = record && { after: page.records.at(-2)?.seq ?? from, json: JSON.stringify(record) };
    next = page.next;
    return { page, after };
  };
}

/** Reads a page only when the reader has taken the one before, so a slow reader costs no more than a fast one. */
function stream(
  journal: Journal | undefined,
  start: number,
  signal: AbortSignal | undefined,
): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  const follower = following(journal, start);
  let isOpen = true;

  async function next(): Promise<string> {
    for (const since = Date.now(); isOpen && !signal?.aborted && Date.now() - since < HEARTBEAT_MS; ) {
      const { page, after } = follower();
      const gap = page.gap ? `event: gap\ndata: ${JSON.stringify({ gap: true, after })}\n\n` : "";
      const text =
        gap + page.records.map((record) => `id: ${record.seq}\ndata: ${JSON.stringify(record)}\n\n`).join("");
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
async function take(feed: Feed, body: unknown): Promise<{ accepted: number; rejected: Rejection[] }> {
  const isBatch = typeof body === "object" && body !== null && "events" in body;
  const { events, session, scope }: Record<string, unknown> = isBatch ? body : { events: [body].flat() };
  if (!Array.isArray(events)) throw fail("invalid_option", "events: expected an array");
  if (events.length > MAX_POSTED_EVENTS) throw fail("too_large", `a request takes at most ${MAX_POSTED_EVENTS} events`);
  const place = { session: optionalText("session", session), scope: optionalText("scope", scope) };
  const rejected: Rejection[] = [];
  for (const [index, event] of events.entries()) {
    if (index % EVENTS_AT_ONCE === EVENTS_AT_ONCE - 1) await new Promise((resolve) => setTimeout(resolve));
    try {
      feed.accept(event, place);
    } catch (error) {
      rejected.push({ index, code: codeOf(error) ?? "invalid_event", error: messageOf(error) });
    }
  }
  return { accepted: events.length - rejected.length, rejected };
}

function optionalText(name: string, value: unknown): string | undefined {
  if (value === undefined || value === null || typeof value === "string") return value ?? undefined;
  throw fail("invalid_option", `${name}: expected a string`);
}
