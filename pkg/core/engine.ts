import { codeOf, fail, messageOf, tooLarge } from "../errors.js";
import type { Bindings } from "../generated/glue.js";
import type { Alias, Ends, Limits, ProseService, ReadFile, Store } from "../types.js";
import { endsOf } from "./ends.js";
import { withoutHalfPairs } from "./json.js";
import type { Core, Runtime } from "./runtime.js";

/** What a task asks for; see `Request` in `src/bindings/js/task.rs`. */
type Need =
  | { need: "put"; alias: Alias; text: string | null }
  | { need: "get" | "delete"; alias: Alias }
  | { need: "readFile"; path: string }
  | { need: "prose"; text: string; rate: number };

type Step<T> = Need | { need: "nothing"; value: T };

/** What answers the core's needs. */
export interface Services {
  store: Store | null;
  readFile: ReadFile | undefined;
  prose: ProseService | undefined;
}

type Reply = (task: Bindings.Task, core: Core) => void;

/** One weir in the core, and the loop that serves its tasks. */
export class Engine {
  readonly runtime: Runtime;
  readonly limits: Limits;
  readonly #config: string;
  readonly #services: Services;
  readonly #weirs = new WeakMap<Core, Bindings.Weir>();
  #withoutFiles: Engine | undefined;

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

  /** An engine like this one that reads no file. */
  withoutFiles(): Engine {
    if (!this.#services.readFile) return this;
    this.#withoutFiles ??= new Engine(this.runtime, JSON.parse(this.#config), {
      ...this.#services,
      readFile: undefined,
    });
    return this.#withoutFiles;
  }

  /** Refuses what is no text, or too much of it, before anything is copied. */
  checked(text: unknown, name = "text"): string {
    if (typeof text !== "string") throw fail("invalid_option", `${name}: expected a string`);
    if (text.length > this.limits.maxInputBytes) throw tooLarge(this.limits.maxInputBytes);
    return text;
  }

  /** Runs a task to its end. `input` is the one text that it was given, which spares a copy if it is to be stored. */
  async run<T>(start: (weir: Bindings.Weir, core: Core) => Bindings.Task, within?: Core, input?: string): Promise<T> {
    const [task, core] = this.call((weir, core) => [start(weir, core), core] as const, within);
    let reply: Reply | undefined;
    try {
      for (;;) {
        const step = this.runtime.call(() => {
          reply?.(task, core);
          return task.step(input !== undefined) as Step<T>;
        }, core);
        if (step.need === "nothing") {
          task.free();
          return step.value;
        }
        reply = await this.#serve(step, input).catch(failure);
      }
    } catch (error) {
      if (codeOf(error) !== "core_failed") task.free();
      throw error;
    }
  }

  async #serve(need: Need, input = ""): Promise<Reply | undefined> {
    const { store, readFile, prose } = this.#services;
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
      case "prose":
        return textReply(await prose?.(need.text, { rate: need.rate }));
    }
  }

  #fileReply(file: string | Uint8Array | Ends | null | undefined): Reply | undefined {
    if (file === undefined || file === null) return undefined;
    const isWhole = typeof file === "string" || file instanceof Uint8Array;
    if (isWhole && file.length <= this.limits.maxInputBytes) return (task, core) => task.answerFile(core.input(file));
    const { head, tail, size } = isWhole ? endsOf(file, this.limits.endBytes) : file;
    return (task) => task.answerEnds(head, tail, size);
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
