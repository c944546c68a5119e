import { fail, type ToolweirError } from "../errors.js";
import type { Journal } from "../journal/types.js";

export interface Tenant {
  /** Its name. Its aliases are those of a weir with this `namespace`. */
  namespace: string;
  token: string;
  /** Keeps its records. By default one in memory, unless the weir has been forbidden any. */
  journal?: Journal | null | undefined;
}

/** Who gets in. With none of these, only this machine does, and no web page. */
export interface AccessOptions {
  /** Admits requests with `Authorization: Bearer TOKEN` from any address, and no others. */
  token?: string | undefined;
  /** Further tokens, each with originals, sessions and records that no other token can reach. */
  tenants?: Tenant[] | undefined;
  /**
   * The names that a request's `Host` may have beside loopback's, such as a reverse proxy's. With `token` or `noAuth`,
   * leaving this out allows any name.
   */
  allowHosts?: string[] | undefined;
  /** Admits any address without a token, and serves only `/v1/compress`, `/v1/redact` and `/health`. */
  noAuth?: boolean | undefined;
}

/** These hold no tool output. A probe has no token, and a browser can send one only once the page has loaded. */
const NO_TOKEN_NEEDED = new Set(["/", "/health"]);

/** These give back nothing but what the caller sent. */
const SERVED_WITHOUT_AUTH = new Set(["/v1/compress", "/v1/redact", "/health"]);

/** Whether a host name or an IP address is this machine's own. */
export function isLoopback(host: string): boolean {
  return /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|::1|\[::1\])$/.test(host);
}

/**
 * Gives the reason to refuse a request, or else the tenant that it is from, if any. `peer` is its address, where the
 * runtime tells it.
 */
export type Guard = (request: Request, peer: string | undefined) => ToolweirError | Tenant | undefined;

/** `namespace` is the weir's own, which no tenant may have. */
export function guard({ token, tenants = [], allowHosts, noAuth }: AccessOptions, namespace = ""): Guard {
  if (token !== undefined) checkToken("token", token);
  checkTenants(tenants, { namespace, token });
  const needsToken = Boolean(token) || tenants.length > 0;
  if (needsToken && noAuth) throw fail("invalid_option", "token: there is no use for one without authentication");
  if (allowHosts && !Array.isArray(allowHosts)) throw fail("invalid_option", "allowHosts: expected an array");
  const allowed = allowHosts?.map(parseHost) ?? [];
  const isLocalOnly = !needsToken && !noAuth;
  const checksHost = isLocalOnly || allowHosts !== undefined;

  return (request, peer) => {
    const { host, hostname, pathname } = new URL(request.url);
    // Only a browser is honest about `Host`, so the name alone would not keep another machine out.
    if (isLocalOnly && peer !== undefined && !isLoopback(peer)) {
      return fail("forbidden", "a request from another machine needs a token, and the server has none");
    }
    // A page whose name was made to resolve to loopback still sends that name.
    if (checksHost && !isLoopback(hostname) && !allowed.some((url) => url.hostname === hostname)) {
      return fail("forbidden", "this Host is not allowed: see --allow-host, or the options allowHosts and token");
    }
    if (isFromForeignPage(request.headers, pathname, host, allowed)) {
      return fail("forbidden", "requests from other origins are not allowed");
    }
    if (noAuth && !SERVED_WITHOUT_AUTH.has(pathname)) {
      return fail("not_found", "without authentication, only /v1/compress, /v1/redact and /health are served");
    }
    if (!needsToken || NO_TOKEN_NEEDED.has(pathname)) return undefined;
    const given = bearerOf(request.headers);
    // Every token is compared, so that the time tells nothing of which it was.
    const [tenant] = tenants.filter((tenant) => isSame(given, tenant.token));
    if ((token && isSame(given, token)) || tenant) return tenant;
    return fail("unauthorized", "expected the header Authorization: Bearer TOKEN, with the server's token");
  };
}

function checkToken(name: string, token: unknown): void {
  if (typeof token === "string" && /^[!-~]+$/.test(token)) return;
  throw fail("invalid_option", `${name}: expected printable ASCII without spaces`);
}

/** Several tokens may share a namespace, as while one replaces another. */
function checkTenants(tenants: Tenant[], own: { namespace: string; token: string | undefined }): void {
  if (!Array.isArray(tenants)) throw fail("invalid_option", "tenants: expected an array of { namespace, token }");
  const tokens = new Set([own.token]);
  for (const [at, tenant] of tenants.entries()) {
    const { namespace, token } = Object(tenant);
    checkToken(`tenants[${at}].token`, token);
    if (tokens.has(token)) throw fail("invalid_option", `tenants[${at}].token: another caller has the same one`);
    if (typeof namespace !== "string" || namespace === "" || namespace === own.namespace) {
      throw fail("invalid_option", `tenants[${at}].namespace: expected a name that is not the server's own`);
    }
    tokens.add(token);
  }
}

function parseHost(name: string): URL {
  if (/^[^\s/*@?#]+$/.test(name) && URL.canParse(`http://${name}`)) return new URL(`http://${name}`);
  throw fail("invalid_option", `allowed host "${name}": expected a name such as tools.example.com`);
}

/** Another port of this machine is another origin too. */
function isFromForeignPage(headers: Headers, path: string, host: string, allowed: URL[]): boolean {
  const origin = headers.get("origin");
  // A script tag or an image sends no `Origin`. A link to the viewer is harmless.
  if (origin === null) return path !== "/" && /^(cross|same)-site$/.test(headers.get("sec-fetch-site") ?? "");
  const from = origin.toLowerCase().replace(/^https?:\/\//, "");
  return from !== host && !allowed.some((url) => url.host === from);
}

function bearerOf(headers: Headers): string {
  return /^bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "";
}

/** Takes a time that depends on the length of `given` alone, wherever the two differ. */
function isSame(given: string, token: string): boolean {
  let difference = given.length ^ token.length;
  for (let at = 0; at < given.length; at++) difference |= given.charCodeAt(at) ^ token.charCodeAt(at % token.length);
  return difference === 0;
}
