import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { createHandler } from "../../server/index.js";
import { warn } from "../io.js";
import { open } from "../open.js";

export async function serve({ port }: { port: number }): Promise<void> {
  const { weir } = await open();
  const server = createAdaptorServer({ fetch: createHandler(weir) });
  await once(server.listen(port, "127.0.0.1"), "listening");
  warn(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}
