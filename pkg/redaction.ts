import { withheld } from "./compression.js";
import { afterTrap, type Engine } from "./core/engine.js";
import { fail } from "./errors.js";
import type { Finding } from "./records/compress.js";
import type { RedactionApi } from "./types.js";

export function redactionApi(engine: Engine): RedactionApi {
  return {
    redactText(text) {
      engine.checked(text);
      try {
        const masked: { text: string | null; findings: Finding[] } = engine.call((weir, core) =>
          weir.redactText(core.input(text)),
        );
        return { text: masked.text ?? text, findings: masked.findings };
      } catch (error) {
        return afterTrap(error, () => ({ text: withheld(engine).compressed, findings: [] }));
      }
    },

    redactStream: () => new TransformStream(masker(engine)),

    redact(value) {
      const json: string | undefined = JSON.stringify(value, plainValues());
      if (json === undefined) return undefined;
      return JSON.parse(engine.call((weir, core) => weir.redactJson(core.input(engine.checked(json)))));
    },
  };
}

/** How much of a chunk crosses at once, so that a chunk of any size takes little of the core's memory. */
const PIECE_LENGTH = 1 << 20;

function masker(engine: Engine): Transformer<string, string> {
  const [stream, core] = engine.call((weir, core) => [weir.redactStream(), core] as const);
  let failed = false;
  /** The first half of a surrogate pair, which waits for its second. */
  let held = "";

  function pass(controller: TransformStreamDefaultController<string>, work: () => string): void {
    // After a trap nobody knows whether the next line is the middle of a key, so the rest is withheld too.
    if (failed) return;
    try {
      const masked = engine.runtime.call(work, core);
      if (masked) controller.enqueue(masked);
    } catch (error) {
      failed = true;
      controller.enqueue(afterTrap(error, () => `${withheld(engine).compressed}\n`));
    }
  }

  return {
    transform(chunk, controller) {
      if (typeof chunk !== "string") throw fail("invalid_option", "expected text: use a TextDecoderStream first");
      for (let start = 0; start < chunk.length; start += PIECE_LENGTH) {
        const piece = held + chunk.slice(start, start + PIECE_LENGTH);
        held = /[\ud800-\udbff]/.test(piece.slice(-1)) ? piece.slice(-1) : "";
        pass(controller, () => stream.push(core.input(held ? piece.slice(0, -1) : piece)));
      }
    },
    flush: (controller) => pass(controller, () => stream.push(core.input(held)) + stream.finish()),
  };
}

/** A replacer for what `JSON.stringify` would throw on or drop. */
function plainValues(): (this: unknown, key: string, value: unknown) => unknown {
  const path: { original: unknown; plain: unknown }[] = [];
  return function (_key, original) {
    if (typeof original === "bigint") return original.toString();
    if (typeof original !== "object" || original === null) return original;
    while (path.length > 0 && path.at(-1)?.plain !== this) path.pop();
    if (path.some((step) => step.original === original)) return "[Circular]";
    const plain = toPlain(original);
    path.push({ original, plain });
    return plain;
  };
}

function toPlain(value: object): object {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return value instanceof Error ? { ...value, name: value.name, message: value.message } : value;
}
