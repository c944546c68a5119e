// toolweir in a Node server. With REDIS_URL, any number of these share their originals and sessions.
// usage: [PORT=8080] [HOST=127.0.0.1] [TOKEN=…] [REDIS_URL=redis://…] node server.mjs
import { serve } from "@hono/node-server";
import { createClient } from "redis";
import { createWeir } from "toolweir";
import { createHandler, redisStore } from "toolweir/server";

const { PORT = "8080", HOST = "127.0.0.1", TOKEN, REDIS_URL } = process.env;

/** @param {string} url */
function connect(url) {
  // Without a listener, an outage would end the process. With one, toolweir keeps to lossless steps meanwhile.
  return createClient({ url })
    .on("error", (error) => console.error(`Redis: ${error.message}`))
    .connect();
}

const weir = await createWeir({ store: REDIS_URL ? redisStore(await connect(REDIS_URL)) : undefined });

serve({ fetch: createHandler(weir, { token: TOKEN }), hostname: HOST, port: Number(PORT) }, ({ port }) =>
  console.log(`listening on http://${HOST}:${port}`),
);
