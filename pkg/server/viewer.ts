import { Hono } from "hono";
import { reply } from "./reply.js";

/** Serves the viewer at `/`. `load` gives the built page, and is called for the first request. */
export function viewerRoutes(load: () => string | Promise<string>): Hono {
  let page: string | undefined;
  return new Hono().get("/", async () => {
    // The same file works as a static site, where it must not look for a journal.
    page ??= (await load()).replace('data-served="false"', 'data-served="true"');
    // A meta tag cannot forbid framing, so the header adds that to the page's own policy.
    const policy = `${/http-equiv="Content-Security-Policy" content="([^"]*)"/.exec(page)?.[1]}; frame-ancestors 'none'`;
    return reply(page, "text/html; charset=utf-8", 200, {
      "content-security-policy": policy,
      "cross-origin-opener-policy": "same-origin",
      "referrer-policy": "no-referrer",
    });
  });
}
