import { messageOf } from "../../pkg/errors.js";
import type { Reply, Request } from "../protocol.js";
import { type Api, api } from "./api.js";

addEventListener("message", async ({ data: { id, method, args } }: MessageEvent<Request>) => {
  const answer = api[method as keyof Api] as (...args: unknown[]) => Promise<unknown>;
  const reply: Reply = await answer(...args).then(
    (value) => ({ id, value }),
    (error: unknown) => ({ id, error: messageOf(error) }),
  );
  postMessage(reply);
});
