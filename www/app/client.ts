/** The page's end of the worker, in which the core runs. */
import type { News, Reply, Request } from "../protocol.js";
import type { Api } from "../worker/api.js";

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(url: string): string }): { createScriptURL(url: string): string };
}

/** A worker made from a blob is bound by the page's security policy, and starts from a file as from a server. */
function start(): Worker {
  const source = document.getElementById("worker")?.textContent ?? "";
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
  return new Worker(trustedTypes?.createPolicy("worker", { createScriptURL: () => url }).createScriptURL(url) ?? url);
}

const worker = start();
const waiting = new Map<number, (reply: Reply) => void>();
const listeners = new Set<(news: News) => void>();
let lastId = 0;

worker.addEventListener("message", ({ data }: MessageEvent<Reply | News>) => {
  if ("news" in data) {
    for (const listener of listeners) listener(data);
  } else {
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  }
});

function ask(method: string, args: unknown[]): Promise<unknown> {
  const request: Request = { id: ++lastId, method, args };
  worker.postMessage(request);
  return new Promise((resolve, reject) => {
    waiting.set(request.id, (reply) => ("error" in reply ? reject(new Error(reply.error)) : resolve(reply.value)));
  });
}

export const core = new Proxy({} as Api, {
  get(_, method: string) {
    return (...args: unknown[]) => ask(method, args);
  },
});

/** Gives the function that stops listening. */
export function onNews(listener: (news: News) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
