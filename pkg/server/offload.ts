// Has large bodies answered in a second thread, one at a time, so that the event loop stays free and memory bounded.
import { Worker } from "node:worker_threads";
import type { MaskKey } from "../core/mask-key.js";
import type { StateTurn } from "../core/states.js";
import { codeOf, fail, messageOf } from "../errors.js";
import type { Config } from "../records/options.js";
import type { Offload } from "../serving.js";
import type { Store } from "../types.js";
import type { Route } from "./work.js";

type Lender = Parameters<Offload>[0];
type Bytes = Uint8Array<ArrayBuffer>;

/** WebAssembly never gives memory back, so the thread ends when it has had nothing to do for this long. */
const IDLE_MS = 5000;

/** After a body of this size it ends at once: what the job has left would otherwise still be held during the next. */
const HEAVY_BYTES = 8 << 20;

/** A body, and all that the thread needs to stand in for the weir that it came to. */
export interface Job {
  route: Route;
  body: Bytes;
  config: Config;
  store: Store["files"] | "lent" | null;
  maskKey: MaskKey | undefined;
  keepsOnlyMetadata: boolean;
  isListening: boolean;
}

export interface Failure {
  name: string;
  code: string | undefined;
  message: string;
}

/** What the thread says: that it has started, that it needs one of `lent`'s functions, or how the job has ended. */
export type Said = "ready" | { need: keyof Lent; args: unknown[] } | Outcome<Bytes>;
export type Outcome<T> = { value: T } | { failure: Failure };
export type Lent = ReturnType<typeof lent>;

export const failureOf = (error: unknown): Failure => ({
  name: error instanceof Error ? error.name : "Error",
  code: codeOf(error),
  message: messageOf(error),
});

export const errorOf = ({ name, code = "internal", message }: Failure): Error =>
  Object.assign(fail(code, message), { name });

let thread: Promise<Worker | undefined> | undefined;
let [queue, idle]: [Promise<unknown>, NodeJS.Timeout | undefined] = [Promise.resolve(), undefined];

export const offload: Offload = (weir, route, body) => {
  const reply = queue.then(() => inThread(weir, route, body));
  queue = reply.catch(() => {});
  return reply;
};

/** `undefined` if its script is not there, as in an application that has been bundled. */
function start(): Promise<Worker | undefined> {
  return new Promise<Worker | undefined>((resolve) => {
    // The command line's bundle has a folder of its own, beside this one.
    const worker = new Worker(new URL("../server/thread.js", import.meta.url), { execArgv: [] });
    worker.once("message", () => resolve(worker)).on("error", () => resolve(undefined));
  }).catch(() => undefined);
}

/** What the thread asks of the weir, and the way to let go of a session that it has not. */
function lent({ services: { store, states, prose }, observer }: Lender) {
  let turn: StateTurn | undefined;
  return {
    get: async (alias: number) => store?.get(alias),
    put: async (alias: number, text: string) => store?.put(alias, text),
    delete: async (alias: number) => void (await store?.delete?.(alias)),
    prose: async (text: string, rate: number) => prose?.(text, { rate }),
    record: async (lines: string) => observer.emitApart(lines),
    async take(key: string) {
      turn = await states?.take(key);
      return turn?.saved ?? "";
    },
    async end(state?: string) {
      const ending = turn;
      turn = undefined;
      await ending?.end(state);
    },
  };
}

async function inThread(weir: Lender, route: Route, body: Bytes): Promise<Bytes | undefined> {
  clearTimeout(idle);
  thread ??= start();
  const [worker, isHeavy] = [await thread, body.length >= HEAVY_BYTES];
  if (!worker) return undefined;
  const [{ config, services, observer }, functions] = [weir, lent(weir)];
  const { keepsOnlyMetadata, isListening } = observer;
  const store = services.store && (services.store.files ?? "lent");
  const job: Job = { route, body, config, store, maskKey: services.maskKey(), keepsOnlyMetadata, isListening };
  try {
    return await new Promise<Bytes>((resolve, reject) => {
      worker.on("exit", () => {
        thread = undefined;
        reject(fail("core_failed", "toolweir's second thread has ended"));
      });
      worker.on("message", (said: Exclude<Said, "ready">) => {
        if ("value" in said) return resolve(said.value);
        if ("failure" in said) return reject(errorOf(said.failure));
        (functions[said.need] as (...args: unknown[]) => Promise<unknown>)(...said.args).then(
          (value) => said.need === "record" || worker.postMessage({ value }),
          (error: unknown) => worker.postMessage({ failure: failureOf(error) }),
        );
      });
      worker.ref();
      worker.postMessage(job, [body.buffer]);
    });
  } finally {
    worker.removeAllListeners("message").removeAllListeners("exit").unref();
    await functions.end().catch(() => {});
    const end = (): Promise<number> => {
      thread = undefined;
      return worker.terminate();
    };
    if (isHeavy) await end();
    else idle = setTimeout(end, IDLE_MS).unref();
  }
}
