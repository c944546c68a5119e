import { fail } from "../errors.js";
import type { Observer } from "../journal/observer.js";
import type { Counters } from "./counters.js";
import { Frame, type Parents } from "./frame.js";
import type { TerminalDetails, WrapOptions } from "./types.js";

export type ParentStorage = new () => Parents;

/** Follows a call across `await` where the runtime has `AsyncLocalStorage`, and elsewhere until it returns. */
export function parentsIn(given: ParentStorage | undefined): Parents {
  // In workerd it depends on the compatibility flags, so it cannot be imported.
  const Storage = given ?? globalThis.process?.getBuiltinModule?.("node:async_hooks")?.AsyncLocalStorage<Frame>;
  if (Storage) return new Storage();
  let current: Frame | undefined;
  return {
    getStore: () => current,
    run<Result>(frame: Frame, work: () => Result): Result {
      const outer = current;
      current = frame;
      try {
        return work();
      } finally {
        current = outer;
      }
    },
  };
}

/** Fixed, since a worker may wrap its tools at start-up, when it is given no random numbers. */
const TRIAL_CALL = '{"invocation_id":"00000000-0000-4000-8000-000000000000","invocation_sequence":1}';

type Ending = Pick<TerminalDetails, "outcome" | "result" | "error">;

export function wrap<This, Args extends unknown[], Result>(
  { observer, counters, parents }: { observer: Observer; counters: Counters; parents: Parents },
  name: string,
  fn: (this: This, ...args: Args) => Result,
  options: WrapOptions<Args>,
): (this: This, ...args: Args) => Result {
  if (typeof fn !== "function") throw fail("invalid_option", "fn: expected a function");
  const operation = counters.operation({ ...options, operation: name });
  const { extension, symbol, phrase, summaryFormat, groupHead, resources, presenter, resultFormat } = options;

  function start(on: Counters, call: string, args: Args | undefined, now: number): string {
    const shown = args?.length === 1 ? args[0] : args?.length ? args : undefined;
    const label = labelOf(options, args);
    // Spelled out: a spread here costs a tenth of the whole call.
    const details = {
      operation: name,
      extension,
      symbol,
      label,
      phrase,
      summaryFormat,
      groupHead,
      resources,
      args: shown,
    };
    return on.start(call, operation, details, now);
  }

  // A mistake in the options is the programmer's, and shows now. Later nothing may throw.
  const trial = observer.spareCounters();
  start(trial, TRIAL_CALL, undefined, 0);
  trial.terminal(TRIAL_CALL, operation, { outcome: "succeeded", resultFormat }, 0);

  /** Emits the start, and gives the call and the way to end it. */
  function begin(args: Args): [Frame, (ending: Ending) => void] {
    const invocation = counters.invocation(parents.getStore()?.id);
    const [call, startedAtMs] = [JSON.stringify(invocation), Date.now()];
    observer.emitEvent(start(counters, call, args, startedAtMs));
    const frame = new Frame(invocation.invocation_id, observer);
    const end = ({ outcome, result, error }: Ending): void => {
      const inner = frame.take();
      const emit = (details: Partial<TerminalDetails>): boolean =>
        succeeds(() => observer.emitEvent(counters.terminal(call, operation, details, Date.now()), inner));
      // If the result cannot be described, the call must still end.
      if (!emit({ outcome, result, error, startedAtMs, presenter, resultFormat })) emit({ outcome, startedAtMs });
    };
    return [frame, end];
  }

  function wrapped(this: This, ...args: Args): Result {
    const begun = observer.isListening ? attempt(() => begin(args)) : undefined;
    if (!begun) return fn.apply(this, args);
    const [frame, end] = begun;
    const succeed = (result: unknown): void => end({ outcome: "succeeded", result });
    const failWith = (error: unknown): void => end({ outcome: isAbort(error, args) ? "cancelled" : "failed", error });
    let result: Result;
    try {
      result = parents.run(frame, () => fn.apply(this, args));
    } catch (error) {
      failWith(error);
      throw error;
    }
    if (!attempt(() => isPromise(result) && result.then(succeed, failWith))) succeed(result);
    return result;
  }

  return Object.defineProperties(wrapped, { name: { value: fn.name }, length: { value: fn.length } });
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function succeeds(work: () => void): boolean {
  return attempt(() => [work()]) !== undefined;
}

function labelOf<Args extends unknown[]>({ label }: WrapOptions<Args>, args: Args | undefined): string | undefined {
  return typeof label === "function" ? args && attempt(() => String(label(...args))) : label;
}

/** Not any thenable: calling `then` on a lazy one, such as a query builder, would run it. */
function isPromise(value: unknown): value is Promise<unknown> {
  return typeof value === "object" && Object.prototype.toString.call(value) === "[object Promise]";
}

/** An abort may have any reason, and is then known by the signal among the arguments. */
export function isAbort(error: unknown, args: unknown[]): boolean {
  const isReason = (signal: unknown): boolean =>
    signal instanceof AbortSignal && signal.aborted && signal.reason === error;
  const holdsReason = (arg: unknown): boolean =>
    isReason(arg) || ["signal", "abortSignal"].some((key) => isReason(Object(arg)[key]));
  return attempt(() => Object(error).name === "AbortError" || args.some(holdsReason)) === true;
}
