import { createHash } from "node:crypto";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIP, isIPv6 } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { codeOf, fail, messageOf } from "../../errors.js";
import { batched } from "../../journal/batched.js";
import { fileJournal } from "../../journal/file.js";
import { type AccessOptions, isLoopback, type Tenant } from "../../server/access.js";
import { createHandler } from "../../server/index.js";
import { viewerPage } from "../../server/viewer-page.js";
import { warn } from "../io.js";
import { type Opened, open } from "../open.js";

export interface ServeFlags {
  port: number;
  host: string;
  allowHost?: string[];
  auth: boolean;
}

/** Longer than clients and proxies keep an idle connection, so that none sends a request on one as it closes. */
const KEEP_ALIVE_MS = 120_000;

/** How long requests in flight get after a signal: more than a prose service may take, less than Docker waits. */
const GRACE_MS = 9000;
const IDLE_CHECK_MS = 50;

/** Resolves once the server listens. It runs until SIGTERM or SIGINT. */
export async function serve(flags: ServeFlags): Promise<{ url: string; token: string | undefined }> {
  const address = await addressOf(flags.host);
  const opened = await open({ later: setImmediate });
  const { weir, settings } = opened;
  const access = accessFor(address, flags, { token: settings.token, tenants: tenantsOf(opened) });
  const stopping = new AbortController();
  const handler = createHandler(weir, { ...access, signal: stopping.signal, viewer: viewerPage });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, getRequestListener(handler));
  const url = await listen(server, address, flags.port);
  stopOnSignal(server, stopping);
  warn(`listening on ${url}`);
  return { url, token: access.token };
}

async function addressOf(host: string): Promise<string> {
  const found = host && (await lookup(host.replace(/^\[(.*)\]$/, "$1")).catch(() => undefined));
  if (!found) throw fail("invalid_option", `--host: "${host}" is no address, and no name that resolves to one`);
  return found.address;
}

/** Each has a journal of its own in the home, in a folder whose name any file system takes. */
function tenantsOf({ settings, layout }: Opened): Tenant[] {
  return settings.tenants.map((tenant) => {
    const folder = join(layout.tenants, createHash("sha256").update(tenant.namespace).digest("hex"));
    const keep = settings.journal;
    return { ...tenant, journal: keep === "off" ? null : batched(fileJournal(folder, { keep })) };
  });
}

function accessFor(address: string, { host, allowHost, auth }: ServeFlags, tokens: AccessOptions): AccessOptions {
  const access = auth ? tokens : { noAuth: true };
  if (isLoopback(address)) return { ...access, allowHosts: [...(isIP(host) ? [] : [host]), ...(allowHost ?? [])] };
  if (tokens.token || tokens.tenants?.length || !auth) return { ...access, allowHosts: allowHost };
  throw fail(
    "invalid_option",
    `other machines can reach ${host}, so it needs a bearer token: set TOOLWEIR_TOKEN, ` +
      "or pass --no-auth to serve only /v1/compress, /v1/redact and /health",
  );
}

async function listen(server: Server, address: string, port: number): Promise<string> {
  const host = isIPv6(address) ? `[${address}]` : address;
  try {
    await once(server.listen(port, address), "listening");
  } catch (error) {
    if (codeOf(error) !== "EADDRINUSE") throw fail("listen_failed", `cannot listen: ${messageOf(error)}`);
    throw fail("port_in_use", `port ${port} of ${host} is in use: stop that server, or choose another with --port`);
  }
  return `http://${host}:${(server.address() as AddressInfo).port}`;
}

/** The first signal lets the requests in flight finish. A second one does not wait. */
function stopOnSignal(server: Server, stopping: AbortController): void {
  function stop(): void {
    if (stopping.signal.aborted) process.exit(1);
    stopping.abort();
    server.close(() => process.exit());
    // A connection that is busy now would be kept alive after its reply.
    setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
    setTimeout(() => server.closeAllConnections(), GRACE_MS);
  }
  process.on("SIGTERM", stop).on("SIGINT", stop);
}
