// The cases on the component, in wasmtime.
import { startComponent } from "../../support/wasmtime.mjs";
import { MASK_KEY, runCases } from "./run.mjs";
import { jsonIn, snakeCase, typedBlock, typedEvent, typedState, wireRow, wireState } from "./wit.mjs";

export async function runInWasmtime(cases) {
  const component = startComponent();
  return runCases(cases, (each) => open(component, each)).finally(component.close);
}

async function open(component, { config = {}, storeFails, files = {}, enrichment }) {
  await component.request("reset", { store_fails: storeFails });
  const settings = { ...snakeCase(config), limits: snakeCase(config.limits) };
  const weir = await component.call("settings#[static]weir.configured", settings);
  await component.call("settings#[method]weir.set-mask-key", weir, MASK_KEY);
  return {
    ...textOperations(component, weir),
    ...hookOperations(component, weir, files),
    ...(await eventOperations(component, weir)),
    ...sessionOperations(component, weir, enrichment),
  };
}

const textOperations = ({ call }, weir) => ({
  compress: ({ text, options }) => call("compression#compress", weir, text, snakeCase(options)),
  get: ({ alias, options }) => call("compression#get", weir, alias, snakeCase(options)),
  put: ({ text }) => call("compression#put", weir, text),
  expand: ({ text }) => call("compression#expand", text),
  excerpt: ({ ends }) => call("compression#excerpt", weir, ends),
  boundedText: ({ text, limit }) => call("text#bounded-text", text, limit),
  estimateTokens: ({ text }) => call("text#estimate-tokens", text),
  redactText: ({ text }) => call("redaction#redact-text", weir, text),
  redactValue: ({ value }) => call("redaction#redact-value", weir, JSON.stringify(value)).then(JSON.parse),
  async redactStream({ chunks }) {
    const stream = await call("redaction#[constructor]redact-stream", weir);
    let masked = "";
    for (const chunk of chunks) masked += await call("redaction#[method]redact-stream.push", stream, chunk);
    return masked + (await call("redaction#[method]redact-stream.finish", stream));
  },
});

const hookOperations = ({ call }, weir, files) => ({
  async hook({ event }) {
    const task = await call("hooks#[constructor]hook-task", weir, event);
    for (let file; ; ) {
      const { tag, payload } = await call("hooks#[method]hook-task.step", task, file);
      if (tag === "done") return payload.reply;
      file = payload in files ? { tag: "whole", payload: files[payload] } : undefined;
    }
  },
  hookReply: ({ updated }) => call("hooks#hook-reply", updated),
  async extract({ response, toolOutput, replacement }) {
    const found = await call("hooks#extract-hook-text", response, toolOutput);
    if (found === null) return null;
    const texts = await call("hooks#[method]extraction.texts", found);
    return [
      texts,
      await call(
        "hooks#[method]extraction.rebuild",
        found,
        texts.map(() => replacement),
      ),
    ];
  },
});

async function eventOperations({ call, request }, weir) {
  const activity = await call("activities#[constructor]activity", weir);
  const collector = await call("events#[constructor]collector");
  const wire = (event) => call("events#event-to-json", event).then(JSON.parse);

  async function make(phase, { call: invocation, operation: { operation: name, ...common }, now }, details) {
    await request("clock", { now });
    const method = `activities#[method]activity.${phase}-event`;
    return wire(await call(method, activity, invocation, { name, ...snakeCase(common) }, details));
  }

  return {
    async invocation({ parent }) {
      const invocation = await call("activities#[method]activity.invocation", activity, parent);
      return Object.values(invocation).slice(1).filter(Boolean);
    },
    startEvent: (step) => make("start", step, jsonIn(snakeCase(step.opening), ["args"])),
    contentEvent: (step) => make("content", step, step.blocks.map(typedBlock)),
    terminalEvent: (step) => make("terminal", step, jsonIn(snakeCase(step.ending), ["result", "error"])),
    accept: ({ event }) => call("events#[method]collector.accept", collector, typedEvent(event)),
    eventError: ({ event }) => call("events#event-error", typedEvent(event)),
    fitEvent: ({ event }) => call("events#fit-event", typedEvent(event)).then(wire),
    isVisibleEvent: ({ event }) => call("events#is-visible-event", typedEvent(event)),
    async rows({ events, close, bounded }) {
      const reducer = await call("rows#[constructor]reducer");
      for (const event of events) await call("rows#[method]reducer.add", reducer, typedEvent(event));
      if (close) await call("rows#[method]reducer.close", reducer);
      const receipt = await call(`rows#[method]reducer.${bounded ? "bounded" : "all"}`, reducer);
      return { ...receipt, rows: receipt.rows.map(wireRow) };
    },
  };
}

function sessionOperations({ call }, weir, enrichment) {
  const live = enrichment && {
    ...jsonIn(enrichment, ["env", "resources", "routing"]),
    contributions: enrichment.contributions.map((context) => JSON.stringify(context)),
  };
  let session;
  const method = (name, ...values) => call(`sessions#[method]session.${name}`, session, ...values);
  return {
    async session({ id, saved }) {
      const how = saved === undefined ? "[constructor]session" : "[static]session.resume";
      session = await call(`sessions#${how}`, weir, saved ?? id);
    },
    async openSession({ id }) {
      session = await call("sessions#[constructor]session", weir, id);
    },
    compressInSession: ({ text, options }) => method("compress", text, snakeCase(options)),
    redactInSession: async ({ text }) => (await method("redact-text", text)).text,
    readTurnState: () => method("read-turn-state").then(wireState),
    setTurnState: ({ changes }) => method("set-turn-state", typedState(changes)).then(wireState),
    swapTurnState: ({ state }) => method("swap-turn-state", typedState(state)).then(wireState),
    cursor: () => method("cursor"),
    scope: () => method("scope"),
    stampCursor: ({ context }) => method("stamp-cursor", JSON.stringify(context)).then(JSON.parse),
    current: () => method("current").then(JSON.parse),
    enrich: ({ context }) => method("enrich", JSON.stringify(context), live).then(JSON.parse),
    snapshot: () => method("snapshot", live).then(JSON.parse),
    renderBlock: () => method("render-block", live),
    async finalizeTurn({ ending }) {
      const fields = snakeCase(ending);
      const finalized = await method("finalize-turn", jsonIn(fields, Object.keys(fields)));
      return { ...finalized, answer: JSON.parse(finalized.answer) };
    },
    save: () => method("save"),
  };
}
