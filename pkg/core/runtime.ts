import { fail } from "../errors.js";
import type { Bindings, instantiate } from "../generated/glue.js";

const encoder = new TextEncoder();

/** The most bytes that one UTF-16 unit takes in UTF-8. */
const BYTES_PER_UNIT = 3;

/** A module, and its own way to make an instance of it. */
export interface Compiled {
  module: WebAssembly.Module;
  instantiate: typeof instantiate;
}

/** One instance of the wasm module. */
export class Core {
  readonly api: typeof Bindings;
  readonly #memory: WebAssembly.Memory;

  constructor({ module, instantiate }: Compiled) {
    ({ api: this.api, memory: this.#memory } = instantiate(module));
  }

  /** Puts text, or its bytes, where the core can take it. */
  input(text: string | Uint8Array): Bindings.Input {
    const input = new this.api.Input();
    const view = (start: number, end: number): Uint8Array => {
      const address = input.resize(end); // First, since growing the memory replaces its buffer.
      return new Uint8Array(this.#memory.buffer, address + start, end - start);
    };
    if (typeof text !== "string") {
      view(0, text.length).set(text);
      return input;
    }
    const { read, written } = encoder.encodeInto(text, view(0, text.length));
    if (read < text.length) {
      const room = view(written, written + (text.length - read) * BYTES_PER_UNIT);
      input.resize(written + encoder.encodeInto(text.slice(read), room).written);
    }
    return input;
  }
}

const runtimes = new WeakMap<WebAssembly.Module, Runtime>();

/**
 * Holds the current instance. A trap runs no destructors and leaves state that cannot be trusted, so the next call
 * gets a new instance. Objects made in the old one stay there.
 */
export class Runtime {
  readonly #compiled: Compiled;
  #core: Core | undefined;

  /** All users of one module share an instance, since each costs start-up time and a memory of its own. */
  static of(compiled: Compiled): Runtime {
    const runtime = runtimes.get(compiled.module) ?? new Runtime(compiled);
    runtimes.set(compiled.module, runtime);
    return runtime;
  }

  constructor(compiled: Compiled) {
    this.#compiled = compiled;
  }

  /** Calls into the current instance, or into `core`. A trap becomes an error with the code `core_failed`. */
  call<T>(work: (core: Core) => T, core: Core = this.#current()): T {
    try {
      return work(core);
    } catch (error) {
      // A stack overflow is a RangeError.
      if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
      if (core === this.#core) this.#core = undefined;
      throw fail("core_failed", `toolweir's core failed: ${error.message}`, error);
    }
  }

  #current(): Core {
    this.#core ??= new Core(this.#compiled);
    return this.#core;
  }
}
