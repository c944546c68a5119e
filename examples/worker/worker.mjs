// toolweir as a Cloudflare Worker, with its originals and sessions in Workers KV. wrangler.jsonc says how to run it.
import { createWeir } from "toolweir";
import { createHandler, kvStore } from "toolweir/server";

/** @typedef {{ ORIGINALS: import("toolweir/server").KvNamespace, TOKEN?: string }} Env */

/** @type {import("toolweir/server").Handler | undefined} */
let handler;

export default {
  /**
   * @param {Request} request
   * @param {Env} env
   */
  async fetch(request, env) {
    // Until TOKEN is set, only requests to localhost are answered.
    handler ??= createHandler(await createWeir({ store: kvStore(env.ORIGINALS) }), { token: env.TOKEN });
    return handler(request);
  },
};
