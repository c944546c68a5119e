/** `toolweir/server`: the HTTP routes, as a standard `fetch` handler. */
import { Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { codeOf, messageOf } from "../errors.js";
import type { Weir } from "../types.js";
import { compressRoutes } from "./compress.js";

const STATUS_OF: Record<string, ContentfulStatusCode> = {
  invalid_json: 400,
  invalid_option: 400,
  not_found: 404,
  too_large: 413,
  store_failed: 503,
};

export function createHandler(weir: Weir): (request: Request) => Response | Promise<Response> {
  const app = new Hono().route("/", compressRoutes(weir));
  app.onError((error, context) => {
    const code = codeOf(error) ?? "internal";
    return context.json({ error: messageOf(error), code }, STATUS_OF[code] ?? 500);
  });
  return app.fetch;
}
