// The second thread of `offload.ts`. It makes a weir for each job, which asks the first for all that it does not hold.
import { once } from "node:events";
import { type MessagePort, parentPort } from "node:worker_threads";
import { createWeir } from "../entry/node.js";
import { memoryJournal } from "../journal/memory.js";
import { fileStore } from "../stores/file.js";
import type { Store } from "../types.js";
import { errorOf, failureOf, type Job, type Lent, type Outcome, type Said } from "./offload.js";
import { WORK } from "./work.js";

type Given<Need extends keyof Lent> = Awaited<ReturnType<Lent[Need]>>;

const port = parentPort as MessagePort;
const say = (said: Said, transfer?: ArrayBuffer[]): void => port.postMessage(said, transfer);

/** A job waits for each answer, so the next message is that answer. */
async function ask<Need extends keyof Lent>(need: Need, ...args: Parameters<Lent[Need]>): Promise<Given<Need>> {
  say({ need, args });
  const [outcome] = (await once(port, "message")) as [Outcome<Given<Need>>];
  if ("failure" in outcome) throw errorOf(outcome.failure);
  return outcome.value;
}

const LENT_STORE: Store = {
  get: (alias) => ask("get", alias),
  put: async (alias, text) => (await ask("put", alias, text)) ?? "conflict",
  delete: (alias) => ask("delete", alias),
};

async function answer({ route, body, config, store, maskKey, keepsOnlyMetadata, isListening }: Job): Promise<string> {
  const weir = await createWeir({
    ...config,
    store: store === "lent" ? LENT_STORE : store ? fileStore(...store) : null,
    prose: config.prose ? (text, { rate }) => ask("prose", text, rate) : undefined,
    statePlace: { take: async (key) => ({ saved: await ask("take", key), end: (state) => ask("end", state) }) },
    findMaskKey: () => maskKey,
    journal: isListening ? { ...memoryJournal(), append: (lines) => say({ need: "record", args: [lines] }) } : null,
    keepsOnlyMetadata,
  });
  return WORK[route](weir, body);
}

say("ready");
for (;;) {
  try {
    const value = new TextEncoder().encode(await answer((await once(port, "message"))[0]));
    say({ value }, [value.buffer]);
  } catch (error) {
    say({ failure: failureOf(error) });
  }
}
