import type { Journal } from "./types.js";

/** How long, and how much, a busy server gathers for one write. */
const BATCH_MS = 10;
const BATCH_LENGTH = 256 << 10;

const flushes = new Set<() => void>();

function flushAll(): void {
  for (const flush of flushes) flush();
}

/** `journal`, with its writes gathered off the path of a server's replies. */
export function batched(journal: Journal): Journal {
  let waiting = "";

  function flush(): void {
    const lines = waiting;
    waiting = "";
    try {
      if (lines) journal.append(lines);
    } catch {
      // Observation never controls.
    }
  }

  if (flushes.size === 0) process.on("exit", flushAll);
  flushes.add(flush);
  const { states } = journal;
  return {
    keep: journal.keep,
    append(lines) {
      if (!waiting) setTimeout(flush, BATCH_MS).unref();
      waiting += lines;
      if (waiting.length > BATCH_LENGTH) flush();
    },
    read(after) {
      flush();
      return journal.read(after);
    },
    clear() {
      waiting = "";
      journal.clear();
    },
    states: states && {
      async take(key) {
        const { saved, end } = await states.take(key);
        return {
          saved,
          // A session's records are written before another process has its turn.
          end(state) {
            flush();
            return end(state);
          },
        };
      },
    },
  };
}
