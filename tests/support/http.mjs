// Requests that `fetch` cannot make: any Host, and a body that is sent bit by bit.
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

/**
 * Starts a request. Write to `outgoing`; `answer` resolves as soon as the server has answered.
 * @param {string} url
 * @param {import("node:http").RequestOptions} [options]
 */
export function begin(url, options = {}) {
  const outgoing = request(url, { agent: false, ...options });
  const answer = once(outgoing, "response").then(async ([reply]) => {
    // A server that has refused a body may close the connection on the rest.
    outgoing.on("error", () => {});
    return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
  });
  return { outgoing, answer };
}

/**
 * A GET, or with a body a POST. An object is sent as JSON.
 * @param {string} url
 * @param {import("node:http").RequestOptions & { body?: string | object }} [options]
 */
export function send(url, { body, ...options } = {}) {
  const { outgoing, answer } = begin(url, { method: body === undefined ? "GET" : "POST", ...options });
  outgoing.end(typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  return answer;
}
