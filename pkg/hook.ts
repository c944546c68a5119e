import { afterTrap, type Engine } from "./core/engine.js";
import type { Core } from "./core/runtime.js";
import type { Bindings } from "./generated/glue.js";
import type { Observer } from "./journal/observer.js";
import type { Extraction, HookApi, HookInput } from "./types.js";

/** How much of an oversized event crosses at once. */
const PIECE_LENGTH = 1 << 20;

type Piece = string | Uint8Array;
type Source = Iterable<Piece> | AsyncIterable<Piece>;

/** An event that the core has handled, or just a reply. */
type Outcome = { handled: Bindings.Handled; core: Core } | string | undefined;

export function hookApi(engine: Engine, observer: Observer): HookApi {
  const { runtime } = engine;

  function extract(responseJson: string, toolOutput?: string): Extraction | undefined {
    const [found, core] = runtime.call(
      (core) => [core.api.extract(core.input(engine.checked(responseJson, "responseJson")), toolOutput), core] as const,
    );
    return found && { texts: found.texts(), rebuild: (texts) => runtime.call(() => found.rebuild(texts), core) };
  }

  return {
    async hook(event, options) {
      const serving = options?.readFiles === false ? engine.withoutFiles() : engine;
      const outcome = await (typeof event === "string" ? handleWhole(serving, event) : handleBytes(serving, event));
      if (typeof outcome !== "object") return outcome;
      const reply = outcome.handled.reply();
      await observer.hooked(outcome.handled, outcome.core, options?.at);
      outcome.handled.free();
      return reply;
    },
    extractToolText: (responseJson) => extract(responseJson),
    extractHookText: (responseJson, toolOutput) => extract(responseJson ?? "", toolOutput ?? undefined),
    hookReply: (updatedJson) =>
      runtime.call((core) => core.api.hookReply(core.input(engine.checked(updatedJson, "updatedJson")))),
  };
}

async function handleBytes(engine: Engine, event: Exclude<HookInput, string>): Promise<Outcome> {
  if (event instanceof Uint8Array) return handleWhole(engine, event);
  if (typeof event?.[Symbol.asyncIterator] !== "function") return undefined;
  const chunks = event[Symbol.asyncIterator]();
  const read: Uint8Array[] = [];
  let size = 0;
  while (size <= engine.limits.maxInputBytes) {
    const next = await chunks.next();
    if (next.done) return handleWhole(engine, join(read, size));
    read.push(next.value);
    size += next.value.length;
  }
  return handleOversized(engine, [read, { [Symbol.asyncIterator]: () => chunks }]);
}

function join(chunks: Uint8Array[], size: number): Uint8Array {
  const whole = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks.splice(0)) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

async function handleWhole(engine: Engine, event: Piece): Promise<Outcome> {
  if (event.length > engine.limits.maxInputBytes) return handleOversized(engine, [[event]]);
  try {
    return await handle(engine, (weir, core) => weir.hook(core.input(event)));
  } catch (error) {
    return afterTrap(error, async () => (await clip(engine, [[event]])).withheld);
  }
}

async function handleOversized(engine: Engine, sources: Source[]): Promise<Outcome> {
  const { clipper, core, withheld } = await clip(engine, sources);
  try {
    return await handle(engine, (weir) => weir.hookClipped(clipper), core);
  } catch (error) {
    return afterTrap(error, () => withheld);
  }
}

/** Reads an event in bounded memory. `withheld` is the reply that is left if it cannot be redacted. */
async function clip(
  engine: Engine,
  sources: Source[],
): Promise<{ clipper: Bindings.Clipper; core: Core; withheld: string | undefined }> {
  const [clipper, core] = engine.call((weir, core) => [weir.clipper(), core] as const);
  for (const source of sources) {
    for await (const chunk of source) {
      for (let start = 0; start < chunk.length; start += PIECE_LENGTH) {
        engine.runtime.call(() => clipper.push(core.input(chunk.slice(start, start + PIECE_LENGTH))), core);
      }
    }
  }
  return { clipper, core, withheld: engine.runtime.call(() => clipper.withhold(), core) };
}

async function handle(
  engine: Engine,
  start: (weir: Bindings.Weir, core: Core) => Bindings.Task,
  core = engine.runtime.call((current) => current),
): Promise<Outcome> {
  const handled = await engine.run<Bindings.Handled | undefined>(start, core);
  return handled && { handled, core };
}
