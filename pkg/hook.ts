import { joined } from "./core/bytes.js";
import { afterTrap, type Engine, optionsJson } from "./core/engine.js";
import type { Core } from "./core/runtime.js";
import type { Bindings } from "./generated/glue.js";
import type { Observer } from "./journal/observer.js";
import type { Extraction, HookApi, HookInput } from "./types.js";

/** How much of an oversized event crosses at once. */
const PIECE_LENGTH = 1 << 20;

type Piece = string | Uint8Array;
type Pieces = Iterable<Piece> | AsyncIterable<Piece>;
type Reply = string | undefined;

/** One event's way through the core. */
interface Handling {
  engine: Engine;
  /** The options as the core reads them, at the time when the event has been read. */
  wishes(isObserved: boolean): string;
}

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
      const { agent, readFiles, at, context, notices } = options ?? {};
      const handling: Handling = {
        engine: readFiles === false ? engine.without("readFile") : engine,
        wishes: (isObserved) =>
          optionsJson({
            agent,
            context,
            notices,
            observation: isObserved ? observer.observation(at ?? undefined) : undefined,
          }),
      };
      if (options?.clips) return handleOversized(handling, [event as Pieces]);
      return typeof event === "string" ? handleWhole(handling, event) : handleBytes(handling, event);
    },
    extractToolText: (responseJson) => extract(responseJson),
    extractHookText: (responseJson, toolOutput) => extract(responseJson ?? "", toolOutput ?? undefined),
    hookReply: (updatedJson) =>
      runtime.call((core) => core.api.hookReply(core.input(engine.checked(updatedJson, "updatedJson")))),
  };
}

async function handleBytes(handling: Handling, event: Exclude<HookInput, string>): Promise<Reply> {
  if (event instanceof Uint8Array) return handleWhole(handling, event);
  if (typeof event?.[Symbol.asyncIterator] !== "function") return undefined;
  const chunks = event[Symbol.asyncIterator]();
  const read: Uint8Array[] = [];
  let size = 0;
  while (size <= handling.engine.limits.maxInputBytes) {
    const next = await chunks.next();
    if (next.done) return handleWhole(handling, joined(read.splice(0), size));
    read.push(next.value);
    size += next.value.length;
  }
  return handleOversized(handling, [read, { [Symbol.asyncIterator]: () => chunks }]);
}

async function handleWhole(handling: Handling, event: Piece): Promise<Reply> {
  const { engine, wishes } = handling;
  if (event.length > engine.limits.maxInputBytes) return handleOversized(handling, [[event]]);
  const attempt = (by: Engine): Promise<Reply> =>
    by.run((weir, core) => weir.hook(core.input(event), wishes(by === engine)));
  return (
    attempt(engine)
      // The trap may have come of the session's state or of a record, and those must not cost the model its result.
      .catch((error: unknown) => afterTrap(error, () => attempt(engine.without("states"))))
      .catch((error: unknown) => afterTrap(error, async () => (await clip(handling, [[event]])).withheld))
  );
}

async function handleOversized(handling: Handling, sources: Pieces[]): Promise<Reply> {
  const [{ engine, wishes }, { clipper, core, withheld }] = [handling, await clip(handling, sources)];
  try {
    return await engine.run<Reply>((weir) => weir.hookClipped(clipper, wishes(true)), core);
  } catch (error) {
    return afterTrap(error, () => withheld);
  }
}

/** Reads an event in bounded memory. `withheld` is the reply that is left if it cannot be redacted. */
async function clip(
  { engine, wishes }: Handling,
  sources: Pieces[],
): Promise<{ clipper: Bindings.Clipper; core: Core; withheld: string | undefined }> {
  const [clipper, core] = engine.call((weir, core) => [weir.clipper(), core] as const);
  for (const source of sources) {
    for await (const chunk of source) {
      for (let start = 0; start < chunk.length; start += PIECE_LENGTH) {
        engine.runtime.call(() => clipper.push(core.input(chunk.slice(start, start + PIECE_LENGTH))), core);
      }
    }
  }
  return { clipper, core, withheld: engine.runtime.call(() => clipper.withhold(wishes(false)), core) };
}
