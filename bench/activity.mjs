// What events, the collector and the journal cost.
import { createWeir, memoryJournal } from "toolweir";
import { hookEvent } from "../tests/support/index.mjs";

/**
 * The least time, in microseconds, that `work` took in any of several rounds: other load only ever adds to it.
 * @param {() => unknown} work
 */
function microseconds(work, times = 10, rounds = 1000) {
  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < rounds; round++) {
    const began = performance.now();
    for (let n = 0; n < times; n++) work();
    best = Math.min(best, performance.now() - began);
  }
  return (best * 1000) / times;
}

/** @param {number} length */
const line = (length) => Buffer.alloc(length, '{"id":1042,"status":"paid"},').toString();

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const weir = await createWeir({ sink: () => {} });

  /** @type {(name: string, lengths: number[], work: (text: string) => unknown) => void} */
  const compare = (name, lengths, work) => {
    const [small = 0, large = 0] = lengths.map(line).map((text) => microseconds(() => work(text)));
    report(name, `${small.toFixed(1)} µs, ${large.toFixed(1)} µs (${(large / small).toFixed(2)}x)`);
  };
  compare("boundedText to 512 bytes: a 3.2 KB line, a 3.2 MB line", [3200, 3_200_000], (text) =>
    weir.boundedText(text, 512),
  );

  const activity = weir.activity();
  const call = activity.invocation();
  compare("terminal event: a 32 KB result, a 3.2 MB result", [32_000, 3_200_000], (result) =>
    activity.terminalEvent(call, { operation: "cat", outcome: "succeeded", result }),
  );

  const tool = (/** @type {{ pattern: string, path: string }} */ { pattern }) => `3 matches of ${pattern}`;
  const [bare = 0, wrapped = 0] = [tool, weir.wrap("grep", tool)].map((each) =>
    microseconds(() => each({ pattern: "total", path: "src" }), 100, 600),
  );
  report("wrap adds to a small call", `${(wrapped - bare).toFixed(1)} µs`);

  report("resident MB after each 200,000 calls through a collector", collectorMemory(weir).join(", "));
  report("folding 50,000 calls; a page of rows; stats", (await timelineTimes()).join("; "));
}

/** @param {import("toolweir").Weir} weir */
function collectorMemory(weir) {
  const [activity, collector] = [weir.activity(), weir.collector()];
  return Array.from({ length: 5 }, () => {
    for (let n = 0; n < 200_000; n++) {
      const call = activity.invocation();
      collector.accept(activity.startEvent(call, { operation: "t" }));
      // One call in ten never ends.
      if (n % 10 > 0) collector.accept(activity.terminalEvent(call, { operation: "t", outcome: "succeeded" }));
    }
    return Math.round(process.memoryUsage.rss() / 1e6);
  });
}

async function timelineTimes() {
  const journal = memoryJournal({ maxBytes: 2 ** 28 });
  const [weir, event] = [await createWeir({ journal }), hookEvent("post-bash-small")];
  for (let n = 0; n < 50_000; n++) await weir.hook(JSON.stringify({ ...event, tool_use_id: `call ${n}` }));
  /** @type {string[]} */
  const pages = [];
  for (let page = journal.read(); page.records.length > 0; page = journal.read(page.next)) {
    pages.push(page.records.map((record) => JSON.stringify(record)).join("\n"));
  }
  const timeline = weir.timeline();
  const fold = microseconds(() => pages.map(timeline.add), 1, 1);
  const queries = [() => timeline.rows({ offset: 25_000, limit: 100 }), () => timeline.stats()];
  return [fold, ...queries.map((query) => microseconds(query, 1, 5))].map((time) => `${Math.round(time / 1000)} ms`);
}
