/** `toolweir/server`: the HTTP routes as a standard `fetch` handler, and the stores that servers share. */
import { Hono } from "hono";
import { getPath } from "hono/utils/url";
import { fail } from "../errors.js";
import { memoryJournal } from "../journal/memory.js";
import { servingOf } from "../serving.js";
import type { Weir } from "../types.js";
import { type AccessOptions, guard } from "./access.js";
import { compressRoutes } from "./compress.js";
import { eventRoutes } from "./events.js";
import { Intake, type IntakeOptions } from "./intake.js";
import { exposition, METRICS_TYPE, Meter } from "./metrics.js";
import { errorReply, reply } from "./reply.js";
import { viewerRoutes } from "./viewer.js";

export { type KvNamespace, type KvStoreOptions, kvStore } from "../stores/kv.js";
export { type RedisClient, type RedisStoreOptions, redisStore } from "../stores/redis.js";

export type { Tenant } from "./access.js";

export interface HandlerOptions extends AccessOptions, IntakeOptions {
  /** Ends the event streams, which would otherwise keep a server from closing. */
  signal?: AbortSignal | undefined;
  /** Gives the page to serve at `/`: `viewerPage` from `toolweir/node`. Without it there is no viewer. */
  viewer?: (() => string | Promise<string>) | undefined;
}

/** `runtime` is what the server passes beside the request. Hand it on: Node's tells the caller's address. */
export type Handler = (request: Request, runtime?: unknown) => Promise<Response>;

/** The server itself, or one tenant. */
interface Caller {
  app: Hono;
  meter: Meter;
}

/** Serves a weir. With no options it answers this machine alone; a public server needs a `token`. */
export function createHandler(weir: Weir, options: HandlerOptions = {}): Handler {
  const serving = servingOf(weir);
  const admit = guard(options, serving.config.namespace);
  const intake = new Intake(weir.limits.maxInputBytes, options);

  /** `sees` gives the meters that the caller may read. */
  function callerOf(weir: Weir, namespace: string, sees: (own: Meter) => Meter[]): Caller {
    const [app, meter] = [new Hono(), new Meter(namespace, weir.feed.tally)];
    app.route("/", compressRoutes(weir, intake));
    app.route("/", eventRoutes(weir, intake, options.signal));
    app.get("/metrics", () => reply(exposition(sees(meter), intake.bytesInFlight), METRICS_TYPE));
    if (options.viewer) app.route("/", viewerRoutes(options.viewer));
    refuseTheRest(app);
    return { app, meter };
  }

  const tenants = new Map<string, Caller>();
  const own = callerOf(weir, "", (meter) => [meter, ...[...tenants.values()].map(({ meter }) => meter)]);
  const keep = weir.feed.open()?.keep;
  for (const { namespace, journal = keep ? memoryJournal({ keep }) : null } of options.tenants ?? []) {
    if (!tenants.has(namespace))
      tenants.set(
        namespace,
        callerOf(serving.tenant(namespace, journal), namespace, (it) => [it]),
      );
  }
  const paths = new Set(own.app.routes.map(({ path }) => path));

  return async (request, runtime) => {
    const [began, admitted] = [performance.now(), admit(request, peerOf(runtime))];
    const { app, meter } = (admitted && !(admitted instanceof Error) && tenants.get(admitted.namespace)) || own;
    const response = admitted instanceof Error ? errorReply(admitted) : await app.fetch(request);
    const path = getPath(request);
    meter.count(paths.has(path) ? path : "other", response.status, (performance.now() - began) / 1000);
    return response;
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
