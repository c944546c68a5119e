import { resolve } from "node:path";
import { type InCore, inCore, nodeFiles } from "../core/node-files.js";
import type { StatePlace, StateTurn } from "../core/states.js";
import type { Bindings } from "../generated/glue.js";

/** A small text for each session, which one process at a time loads and saves. Others wait, for five seconds at most. */
export interface FileSessions extends StatePlace {
  clear(): void;
}

/** See `try_take` in `src/bindings/js/home.rs`. */
type Attempt = { saved: string; path: string; size: number } | number | undefined;

export function fileSessions(directory: string): FileSessions {
  const folder = resolve(directory);
  return sessionsIn(inCore(({ api }) => new api.FileSessions(nodeFiles, folder)));
}

export function sessionsIn(call: InCore<Bindings.FileSessions>): FileSessions {
  async function take(key: string, waitedMs: number): Promise<StateTurn> {
    const attempt: Attempt = call((sessions) => sessions.tryTake(key, waitedMs));
    if (attempt === undefined) return { saved: "", end() {} };
    if (typeof attempt === "number") {
      await new Promise((resolve) => setTimeout(resolve, attempt));
      return take(key, waitedMs + attempt);
    }
    const { saved, path, size } = attempt;
    return {
      saved,
      end(state = saved) {
        call((sessions, core) => sessions.giveBack(path, size, state === saved ? undefined : core.input(state)));
      },
    };
  }
  return { take: (key) => take(key, 0), clear: () => call((sessions) => sessions.clear()) };
}
