/** `toolweir/server`: the HTTP routes as a standard `fetch` handler, and the stores that servers share. */
import { Hono } from "hono";
import { fail } from "../errors.js";
import type { Weir } from "../types.js";
import { type AccessOptions, guard } from "./access.js";
import { compressRoutes } from "./compress.js";
import { eventRoutes } from "./events.js";
import { errorReply } from "./reply.js";
import { viewerRoutes } from "./viewer.js";

export { type KvNamespace, type KvStoreOptions, kvStore } from "../stores/kv.js";
export { type RedisClient, type RedisStoreOptions, redisStore } from "../stores/redis.js";

export interface HandlerOptions extends AccessOptions {
  /** Ends the event streams, which would otherwise keep a server from closing. */
  signal?: AbortSignal | undefined;
  /** Gives the page to serve at `/`: `viewerPage` from `toolweir/node`. Without it there is no viewer. */
  viewer?: (() => string | Promise<string>) | undefined;
}

/** `runtime` is what the server passes beside the request. Hand it on: Node's tells the caller's address. */
export type Handler = (request: Request, runtime?: unknown) => Promise<Response>;

/** Serves a weir. With no options it answers this machine alone; a public server needs a `token`. */
export function createHandler(weir: Weir, options: HandlerOptions = {}): Handler {
  const refusalOf = guard(options);
  const app = new Hono();
  app.route("/", compressRoutes(weir));
  app.route("/", eventRoutes(weir, options.signal));
  if (options.viewer) app.route("/", viewerRoutes(options.viewer));
  refuseTheRest(app);

  return async (request, runtime) => {
    const refusal = refusalOf(request, peerOf(runtime));
    return refusal ? errorReply(refusal) : app.fetch(request);
  };
}

function refuseTheRest(app: Hono): void {
  app.onError((error) => errorReply(error));
  app.notFound(({ req }) => {
    const allow = app.routes.flatMap(({ path, method }) => (path === req.path ? [method] : [])).join(", ");
    if (!allow) return errorReply(fail("not_found", "there is no such route"));
    return errorReply(fail("method_not_allowed", "method not allowed"), { allow });
  });
}

/** The caller's address, as `@hono/node-server` gives it. A socket that has closed has none, and is not trusted. */
function peerOf(runtime: unknown): string | undefined {
  const socket = (runtime as { incoming?: { socket?: { remoteAddress?: string } } } | undefined)?.incoming?.socket;
  return socket && (socket.remoteAddress ?? "");
}
