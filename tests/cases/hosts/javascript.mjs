// The cases on the npm package, in whichever runtime loads this.
import { createWeir } from "toolweir";
import { MASK_KEY, runCases } from "./run.mjs";

export const runInJavaScript = (cases) => runCases(cases, open);

function outOfOrder() {
  throw new Error("out of order");
}

async function open({ config, storeFails, files = {}, enrichment = {} }) {
  const store = storeFails ? { get: outOfOrder, put: outOfOrder } : undefined;
  const weir = await createWeir({ ...config, store, maskKey: MASK_KEY, readFile: (path) => files[path] });
  return { ...textOperations(weir), ...eventOperations(weir), ...sessionOperations(weir, enrichment) };
}

const textOperations = (weir) => ({
  compress: ({ text, options }) => weir.compress(text, options),
  get: ({ alias, options }) => weir.get(alias, options),
  put: ({ text }) => weir.put(text),
  expand: ({ text }) => weir.expand(text),
  excerpt: ({ ends }) => weir.excerpt(ends),
  boundedText: ({ text, limit }) => weir.boundedText(text, limit),
  estimateTokens: ({ text }) => weir.estimateTokens(text),
  redactText: ({ text }) => weir.redactText(text),
  redactValue: ({ value }) => weir.redact(value),
  async redactStream({ chunks }) {
    const source = new ReadableStream({
      start(controller) {
        for (const chunk of chunks) controller.enqueue(chunk);
        controller.close();
      },
    });
    let masked = "";
    for await (const piece of source.pipeThrough(weir.redactStream())) masked += piece;
    return masked;
  },
  hook: ({ event }) => weir.hook(event),
  hookReply: ({ updated }) => weir.hookReply(updated),
  extract({ response, toolOutput, replacement }) {
    const found = weir.extractHookText(response, toolOutput);
    return found && [found.texts, found.rebuild(found.texts.map(() => replacement))];
  },
});

function eventOperations(weir) {
  const [activity, collector] = [weir.activity(), weir.collector()];
  const flat = (rows) => rows.flatMap(({ children, ...row }) => [row, ...flat(children)]);
  return {
    invocation: ({ parent }) => Object.values(activity.invocation(parent)).slice(1),
    startEvent: ({ call, operation, opening, now }) =>
      at(now, () => activity.startEvent(call, { ...operation, ...opening })),
    contentEvent: ({ call, operation, blocks, now }) => at(now, () => activity.contentEvent(call, operation, blocks)),
    terminalEvent: ({ call, operation, ending, now }) =>
      at(now, () => activity.terminalEvent(call, { ...operation, ...ending })),
    accept: ({ event }) => void collector.accept(event),
    eventError: ({ event }) => weir.eventError(event),
    fitEvent: ({ event }) => weir.fitEvent(event),
    isVisibleEvent: ({ event }) => weir.isVisibleEvent(event),
    rows({ events, close, bounded }) {
      const receipt = weir.rows(events, { close, bounded });
      return { ...receipt, rows: flat(receipt.rows) };
    },
  };
}

/** Does `work` while the clock stands at `now`. */
function at(now, work) {
  const real = Date.now;
  Date.now = () => now;
  try {
    return work();
  } finally {
    Date.now = real;
  }
}

function sessionOperations(weir, { contributions = [], ...live }) {
  const sources = Object.fromEntries(Object.entries(live).map(([name, value]) => [name, () => value]));
  const contributors = contributions.map((value) => () => value);
  const reads = ["readTurnState", "cursor", "scope", "current", "snapshot", "renderBlock", "save"];
  let session;
  return {
    session({ id, saved }) {
      session = weir.session({ id, saved, contributors, ...sources });
    },
    ...Object.fromEntries(reads.map((name) => [name, () => session[name]()])),
    openSession({ id }) {
      session = weir.session({ id, contributors, ...sources });
    },
    compressInSession: ({ text, options }) => weir.compress(text, { ...options, session: session.id }),
    redactInSession: ({ text }) => weir.redactText(text, { session: session.id }).text,
    setTurnState: ({ changes }) => session.setTurnState(changes),
    swapTurnState: ({ state }) => session.swapTurnState(() => state),
    stampCursor: ({ context }) => session.stampCursor(context),
    enrich: ({ context }) => session.enrich(context),
    finalizeTurn: ({ ending }) => session.finalizeTurn(ending),
  };
}
