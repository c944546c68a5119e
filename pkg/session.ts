import type { Engine } from "./core/engine.js";
import { toJson } from "./core/json.js";
import { fail } from "./errors.js";
import type { Bindings } from "./generated/glue.js";
import type { Observer } from "./journal/observer.js";
import type { TurnState } from "./records/session.js";
import type { Context, Session, SessionApi, SessionOptions, Source } from "./session-types.js";

export function sessionApi(engine: Engine, observer: Observer): SessionApi {
  return { session: (options = {}) => session(engine, options, observer.keepsOnlyMetadata) };
}

/** A copy of one of the weir's sessions. It catches up before each use, and hands each change on. */
function session(engine: Engine, options: SessionOptions, keepsOnlyMetadata: boolean): Session {
  const { id, saved, contributors = [], env, resources, routing } = options;
  if (id !== undefined && typeof id !== "string") throw fail("invalid_option", "id: expected a string");
  if (!Array.isArray(contributors)) throw fail("invalid_option", "contributors: expected an array of functions");
  const text = typeof saved === "object" && saved !== null ? toJson(saved) : saved;
  const [inner, core] = engine.runtime.call(
    (core) => [new core.api.Session(id ?? core.api.invocationId(), text), core] as const,
  );
  const [ownId, key] = engine.call((weir) => [inner.id(), inner.key(weir)] as const, core);
  let known: string | undefined;

  function catchUp(onlyMemory = false): void {
    const state = engine.latestState(key);
    if (state === undefined || state === known) return;
    known = state;
    engine.call((weir) => inner.catchUp(weir, core.input(state), onlyMemory), core);
  }

  function call<T>(work: (weir: Bindings.Weir) => T): T {
    catchUp();
    return engine.call(work, core);
  }

  function handOn(): void {
    engine.runAtOnce((weir) => weir.keepSession(inner, keepsOnlyMetadata), core);
    catchUp(true);
  }

  if (text !== undefined && text !== null) handOn();
  const current = (): Context => JSON.parse(call(() => inner.current()));
  const readTurnState = (): TurnState => JSON.parse(call(() => inner.turnState()));

  function json(name: string, value: unknown): string {
    try {
      return engine.checked(toJson(value));
    } catch (cause) {
      throw fail("invalid_option", `${name}: expected JSON data within the input limit`, cause);
    }
  }

  function replaceTurnState(state: Partial<TurnState>): TurnState {
    const next = json("turn state", state);
    call(() => inner.setTurnState(next));
    handOn();
    return readTurnState();
  }

  /** What `source` says now, as plain data, or nothing if it fails. */
  function ask(source: Source | undefined, place: (value: unknown) => object): unknown {
    try {
      const value = source?.(current());
      if (value instanceof Promise) return void value.catch(() => {});
      const data: unknown = JSON.parse(json("source", value));
      return call(() => core.api.isEnrichment(toJson(place(data)))) ? data : undefined;
    } catch {
      return undefined;
    }
  }

  function enrichment(): string {
    const contributions = contributors.map((source) => ask(source, (value) => ({ contributions: [value] })));
    const live = (source: Source | undefined): unknown => source && ask(source, (value) => ({ env: value }));
    return toJson({
      contributions: contributions.filter((contribution) => contribution !== undefined),
      env: live(env),
      resources: live(resources),
      routing: live(routing),
    });
  }

  function enrich(context: Context = current()): Context {
    const [base, live] = [json("context", context), enrichment()];
    return JSON.parse(call((weir) => inner.enrich(weir, base, live)));
  }

  function renderBlock(renderer?: (view: { ctx: Context; warnings: string[] }) => unknown): unknown {
    if (renderer) return renderer({ ctx: enrich(), warnings: [] });
    const live = enrichment();
    return call((weir) => inner.renderBlock(weir, live));
  }

  return {
    id: ownId,
    sync: () => engine.run((weir) => weir.loadSession(key)),
    readTurnState,
    setTurnState: (changes) => replaceTurnState({ ...readTurnState(), ...changes }),
    swapTurnState: (swap, ...args) => replaceTurnState(swap(readTurnState(), ...args)),
    scope: () => call(() => inner.scope()),
    cursor: () => JSON.parse(call(() => inner.cursor())),
    stampCursor: (context) => JSON.parse(call(() => inner.stampCursor(json("context", context)))),
    current,
    enrich,
    snapshot() {
      const live = enrichment();
      return JSON.parse(
        call((weir) => inner.snapshot(weir, live)),
        (_key, value) => Object.freeze(value),
      );
    },
    renderBlock: renderBlock as Session["renderBlock"],
    finalizeTurn(ending = {}) {
      const text = json("turn", ending);
      const warnings = call((weir) => inner.finalizeTurn(weir, text));
      handOn();
      return { answer: ending.answer, blocked: false, warnings };
    },
    save: () => call((weir) => inner.save(weir)),
  };
}
