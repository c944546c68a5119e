import { codeOf, messageOf } from "../errors.js";

const STATUS_OF: Record<string, number> = {
  invalid_json: 400,
  invalid_option: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  too_large: 413,
  store_failed: 503,
};

/** Tool output is never kept by a cache, and never taken for a page or a script. */
export function reply(
  body: string | ReadableStream,
  type: string,
  status = 200,
  headers?: Record<string, string>,
): Response {
  return new Response(body, {
    status,
    headers: { "content-type": type, "cache-control": "no-store", "x-content-type-options": "nosniff", ...headers },
  });
}

export function jsonReply(value: unknown, status?: number, headers?: Record<string, string>): Response {
  return reply(JSON.stringify(value), "application/json", status, headers);
}

/** The status follows from the error's `code`. */
export function errorReply(error: unknown, headers?: Record<string, string>): Response {
  const code = codeOf(error) ?? "internal";
  const challenge = code === "unauthorized" ? { "www-authenticate": "Bearer" } : undefined;
  return jsonReply({ error: messageOf(error), code }, STATUS_OF[code] ?? 500, { ...challenge, ...headers });
}
