import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";

const agent = new Agent({ keepAlive: true });

/**
 * The answer of a server's `/v1/compress`, as text. `fetch` would cost more than the server does.
 * @param {string} url
 * @param {string | Buffer} body
 * @returns {Promise<string>}
 */
export function postCompress(url, body) {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", agent, headers: { "content-type": "application/json" } };
    request(`${url}/v1/compress`, options, (reply) => {
      if (reply.statusCode === 200) resolve(text(reply));
      else reject(new Error(`${url} answered ${reply.statusCode}`));
    })
      .on("error", reject)
      .end(body);
  });
}
