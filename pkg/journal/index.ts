import type { Engine } from "../core/engine.js";
import { toJson } from "../core/json.js";
import type { Runtime } from "../core/runtime.js";
import type { Observer } from "./observer.js";
import type { JournalApi, Timeline } from "./types.js";

export function journalApi(engine: Engine, observer: Observer): JournalApi {
  const { runtime } = engine;
  return {
    timeline: ({ keep } = {}) => timeline(runtime, keep !== "metadata"),

    hookContext: (sessionId) => engine.run((weir) => weir.contextBlock(engine.checked(sessionId, "sessionId"))),

    recordFetch: (alias, text) => observer.fetched(Number(alias), text),

    feed: observer,
  };
}

function timeline(runtime: Runtime, isFull: boolean): Timeline {
  const make = () => runtime.call((core) => [new core.api.Timeline(isFull), core] as const);
  let [inner, core] = make();
  const parsed = (work: () => string | undefined) => JSON.parse(runtime.call(work, core) ?? "null") ?? undefined;
  return {
    add(records) {
      const lines = Array.isArray(records) ? records.map(toJson).join("\n") : records;
      const [read = 0, skipped = 0] = runtime.call(() => inner.add(core.input(lines)), core);
      return { read, skipped };
    },
    sessions: () => parsed(() => inner.sessions()),
    rows: (query = {}) => parsed(() => inner.rows(toJson(query))),
    call: (invocationId) => parsed(() => inner.call(invocationId)),
    stats: (query = {}) => parsed(() => inner.stats(toJson(query))),
    clear() {
      runtime.call(() => inner.free(), core);
      [inner, core] = make();
    },
  };
}
