import { endsOf } from "./core/ends.js";
import { afterTrap, type Engine, optionsJson } from "./core/engine.js";
import { fail } from "./errors.js";
import type { Observer } from "./journal/observer.js";
import type { CompressResult } from "./records/compress.js";
import type { Alias, CompressionApi } from "./types.js";

/** The result that stands for a text which made the core fail. */
export function withheld(engine: Engine): CompressResult {
  return engine.runtime.call(({ api }) => api.withheldResult() as CompressResult);
}

export function compressionApi(engine: Engine, observer?: Observer): CompressionApi {
  const { runtime, limits } = engine;
  return {
    limits,

    async compress(text, options) {
      engine.checked(text);
      const watch = observer?.watch(options);
      const [settings, call] = [optionsJson(options), optionsJson(watch?.call)];
      const result = await engine
        .run<CompressResult>(
          (weir, core) => weir.compress(core.input(text), settings, call),
          undefined,
          text,
          watch?.record,
        )
        .catch((error: unknown) => afterTrap(error, () => withheld(engine)));
      if (result.action === "skipped") result.compressed = text;
      watch?.done(text, result);
      return result;
    },

    async get(alias, options) {
      const settings = optionsJson({ ...options, lines: options?.lines?.toString() });
      return engine.run<string | undefined>((weir) => weir.get(String(alias), settings));
    },

    async put(text) {
      return engine.run<Alias>((weir, core) => weir.put(core.input(engine.checked(text))));
    },

    excerpt(text) {
      const { head, tail, size } = typeof text === "string" ? endsOf(text, limits.endBytes) : text;
      try {
        return engine.call((weir) => weir.excerpt(head, tail, size));
      } catch (error) {
        return afterTrap(error, () => withheld(engine).compressed);
      }
    },

    expand: (compressed) => runtime.call((core) => core.api.expand(core.input(engine.checked(compressed)))),

    boundedText(text, limit) {
      if (typeof text !== "string") throw fail("invalid_option", "text: expected a string");
      if (!Number.isInteger(limit) || limit < 0) throw fail("invalid_option", "limit: expected a whole number from 0");
      // A unit takes at least a byte, so one unit more than the limit is enough to tell that a cut is due.
      const start = engine.checked(text.slice(0, limit + 1));
      return runtime.call((core) => core.api.boundedText(core.input(start), Math.min(limit, 2 ** 31))) ?? text;
    },

    estimateTokens: (text) => runtime.call((core) => core.api.estimateTokens(core.input(engine.checked(text)))),
  };
}
