import { codeOf, messageOf } from "../errors.js";

const STATUS_OF: Record<string, number> = {
  invalid_json: 400,
  invalid_option: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  timeout: 408,
  too_large: 413,
  store_failed: 503,
  busy: 503,
};

const HEADERS_OF: Record<string, Record<string, string>> = {
  unauthorized: { "www-authenticate": "Bearer" },
  timeout: { connection: "close" },
  busy: { "retry-after": "2" },
};

export const JSON_TYPE = "application/json";
export const TEXT_TYPE = "text/plain; charset=utf-8";

/** Tool output is never kept by a cache, and never taken for a page or a script. */
export function reply(body: BodyInit, type: string, status = 200, headers?: Record<string, string>): Response {
  return new Response(body, {
    status,
    headers: { "content-type": type, "cache-control": "no-store", "x-content-type-options": "nosniff", ...headers },
  });
}

export function jsonReply(value: unknown, status?: number, headers?: Record<string, string>): Response {
  return reply(JSON.stringify(value), JSON_TYPE, status, headers);
}

/** The status follows from the error's `code`. */
export function errorReply(error: unknown, headers?: Record<string, string>): Response {
  const code = codeOf(error) ?? "internal";
  return jsonReply({ error: messageOf(error), code }, STATUS_OF[code] ?? 500, { ...HEADERS_OF[code], ...headers });
}
