import { codeOf, fail, messageOf, tooLarge } from "../errors.js";
import type { Bindings } from "../generated/glue.js";
import type { Alias, Ends, Limits, ProseService, ReadFile, Store } from "../types.js";
import { endsOf } from "./ends.js";
import { withoutHalfPairs } from "./json.js";
import type { MaskKey } from "./mask-key.js";
import type { Core, Runtime } from "./runtime.js";
import type { States, StateTurn } from "./states.js";

/** What a task asks for; see `Request` in `src/bindings/js/task.rs`. */
type Need =
  | { need: "put"; alias: Alias; text: string | null }
  | { need: "get" | "delete"; alias: Alias }
  | { need: "readFile" | "listFolder"; path: string }
  | { need: "leaveFile"; path: string; text: string | null }
  | { need: "maskKey" }
  | { need: "prose"; text: string; rate: number };

type StateNeed = { need: "takeState"; key: string } | { need: "returnState"; state: string | null };

type Start = (weir: Bindings.Weir, core: Core) => Bindings.Task;

type Step<T> = Need | StateNeed | { need: "record"; lines: string } | { need: "nothing"; value: T };

/** What answers the core's needs. */
export interface Services {
  store: Store | null;
  readFile: ReadFile | undefined;
  /** Used only where `readFile` is. */
  listFolder: ((path: string) => string[]) | undefined;
  /** Writes a file for the agent to read, or deletes it. */
  leaveFile: ((path: string, text: string | null) => void) | undefined;
  maskKey(): MaskKey | undefined;
  prose: ProseService | undefined;
  states: States | undefined;
  /** Takes lines for the journal. */
  record(lines: string): void;
}

type Reply = (task: Bindings.Task, core: Core) => void;

/** One weir in the core, and the loop that serves its tasks. */
export class Engine {
  readonly runtime: Runtime;
  readonly limits: Limits;
  readonly #config: string;
  readonly #services: Services;
  readonly #weirs = new WeakMap<Core, Bindings.Weir>();
  readonly #lacking: { readFile?: Engine; states?: Engine } = {};

  constructor(runtime: Runtime, config: object, services: Services) {
    this.runtime = runtime;
    this.#config = optionsJson(config);
    this.#services = services;
    this.limits = Object.freeze(this.call((weir) => weir.limits() as Limits));
  }

  /** Calls the weir, which is made again after a trap. `within` is the instance that holds the work's objects. */
  call<T>(work: (weir: Bindings.Weir, core: Core) => T, within?: Core): T {
    return this.runtime.call((core) => {
      const weir = this.#weirs.get(core) ?? new core.api.Weir(this.#config);
      this.#weirs.set(core, weir);
      return work(weir, core);
    }, within);
  }

  /** An engine like this one that reads no file, or keeps no state. */
  without(service: "readFile" | "states"): Engine {
    if (!this.#services[service]) return this;
    this.#lacking[service] ??= new Engine(this.runtime, JSON.parse(this.#config), {
      ...this.#services,
      [service]: undefined,
    });
    return this.#lacking[service];
  }

  /** The latest that this process knows of the state under `key`. */
  latestState(key: string): string | undefined {
    return this.#services.states?.latest(key);
  }

  /** Refuses what is no text, or too much of it, before anything is copied. */
  checked(text: unknown, name = "text"): string {
    if (typeof text !== "string") throw fail("invalid_option", `${name}: expected a string`);
    if (text.length > this.limits.maxInputBytes) throw tooLarge(this.limits.maxInputBytes);
    return text;
  }

  /**
   * Runs a task to its end. `input` is the one text that it was given, which spares a copy if it is to be stored, and
   * `record` takes its records in the journal's place.
   */
  async run<T>(start: Start, within?: Core, input?: string, record = this.#services.record): Promise<T> {
    const [task, core] = this.call((weir, core) => [start(weir, core), core] as const, within);
    let reply: Reply | undefined;
    let turn: StateTurn | undefined;
    try {
      for (;;) {
        const step = this.#step<T>(task, core, reply, input !== undefined);
        if (step.need === "nothing") return step.value;
        if (step.need === "takeState") {
          turn = await this.#services.states?.take(step.key).catch(() => undefined);
          reply = textReply(turn?.saved);
        } else if (step.need === "returnState") {
          await ended(turn, step.state);
          [turn, reply] = [undefined, undefined];
        } else if (step.need === "record") {
          record(step.lines);
          reply = undefined;
        } else {
          reply = await this.#serve(step, input).catch(failure);
        }
      }
    } finally {
      // After a trap, the session's other calls go on from the state as it was.
      if (turn) await ended(turn);
    }
  }

  /** Runs a task that needs nothing but a session's state and the mask key, without waiting. */
  runAtOnce<T>(start: Start, within?: Core): T {
    const [task, core] = this.call((weir, core) => [start(weir, core), core] as const, within);
    for (let turn: StateTurn | undefined, reply: Reply | undefined; ; ) {
      const step = this.#step<T>(task, core, reply, false);
      if (step.need === "nothing") return step.value;
      if (step.need === "maskKey") {
        reply = this.#keyReply();
        continue;
      }
      if (step.need === "returnState") turn?.end(step.state ?? undefined);
      const repeat = (): Promise<T> => this.run(start, within);
      turn = step.need === "takeState" ? this.#services.states?.takeAtOnce(step.key, repeat) : undefined;
      reply = textReply(turn?.saved);
    }
  }

  /** Answers a task's last need, and gives its next. A task that has ended is freed. */
  #step<T>(task: Bindings.Task, core: Core, reply: Reply | undefined, hasInput: boolean): Step<T> {
    try {
      const step = this.runtime.call(() => {
        reply?.(task, core);
        return task.step(hasInput) as Step<T>;
      }, core);
      if (step.need === "nothing") task.free();
      return step;
    } catch (error) {
      if (codeOf(error) !== "core_failed") task.free();
      throw error;
    }
  }

  async #serve(need: Need, input = ""): Promise<Reply | undefined> {
    const { store, readFile, listFolder, leaveFile, prose } = this.#services;
    switch (need.need) {
      case "put": {
        const outcome = await store?.put(need.alias, need.text ?? input.toWellFormed());
        return store ? (task) => task.answerPut(String(outcome)) : undefined;
      }
      case "get":
        return textReply(await store?.get(need.alias));
      case "delete":
        await store?.delete?.(need.alias);
        return undefined;
      case "readFile":
        return this.#fileReply(await readFile?.(need.path, this.limits));
      case "listFolder":
        return textReply(readFile && listFolder?.(need.path).join("\n"));
      case "leaveFile":
        leaveFile?.(need.path, need.text);
        return textReply(leaveFile && need.path);
      case "maskKey":
        return this.#keyReply();
      case "prose":
        return textReply(await prose?.(need.text, { rate: need.rate }));
    }
  }

  #keyReply(): Reply | undefined {
    const found = this.#services.maskKey();
    return found && ((task) => task.answerKey(found.key, found.lasts));
  }

  #fileReply(file: string | Uint8Array | Ends | null | undefined): Reply | undefined {
    if (file === undefined || file === null) return undefined;
    const isWhole = typeof file === "string" || file instanceof Uint8Array;
    if (isWhole && file.length <= this.limits.maxInputBytes) return (task, core) => task.answerFile(core.input(file));
    const { head, tail, size } = isWhole ? endsOf(file, this.limits.endBytes) : file;
    return (task) => task.answerEnds(head, tail, size);
  }
}

async function ended(turn: StateTurn | undefined, state?: string | null): Promise<void> {
  try {
    await turn?.end(state ?? undefined);
  } catch {
    // The session forgets this call, whose result is still good.
  }
}

function textReply(text: unknown): Reply | undefined {
  return typeof text === "string" ? (task, core) => task.answerText(core.input(text)) : undefined;
}

function failure(error: unknown): Reply {
  const timedOut = error instanceof Error && error.name === "TimeoutError";
  return (task) => (timedOut ? task.answerTimedOut() : task.answerFailed(messageOf(error)));
}

/** The value of `fallback` if `error` says that the core failed. Any other error is thrown on. */
export function afterTrap<T>(error: unknown, fallback: () => T): T {
  if (codeOf(error) !== "core_failed") throw error;
  return fallback();
}

/** Options as the core reads them. To a JavaScript caller, `null` and `undefined` both mean "not given". */
export function optionsJson(options: object | null | undefined): string {
  return withoutHalfPairs(JSON.stringify(options ?? {}, (_key, value: unknown) => value ?? undefined));
}
