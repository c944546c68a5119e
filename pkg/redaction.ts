import { withheld } from "./compression.js";
import { afterTrap, type Engine } from "./core/engine.js";
import { fail } from "./errors.js";
import { type Masker, masker } from "./masker.js";
import type { Finding } from "./records/compress.js";
import type { RedactionApi } from "./types.js";

export function redactionApi(engine: Engine): RedactionApi {
  return {
    redactText(text, options) {
      engine.checked(text);
      const session = engine.checked(options?.session ?? "", "session");
      try {
        const masked: { text: string | null; findings: Finding[] } = session
          ? engine.runAtOnce((weir, core) => weir.redactIn(session, core.input(text), false, "{}"))
          : engine.call((weir, core) => weir.redactText(core.input(text)));
        return { text: masked.text ?? text, findings: masked.findings };
      } catch (error) {
        return afterTrap(error, () => ({ text: withheld(engine).compressed, findings: [] }));
      }
    },

    explain: (text) => engine.call((weir, core) => weir.explain(core.input(engine.checked(text)))),

    redactStream: () => new TransformStream(transformer(masker(engine))),

    redact(value) {
      const json: string | undefined = plainJson(value);
      if (json === undefined) return undefined;
      return JSON.parse(engine.call((weir, core) => weir.redactJson(core.input(engine.checked(json)))));
    },
  };
}

function transformer({ push, finish }: Masker): Transformer<string, string> {
  const pass = (masked: string, controller: TransformStreamDefaultController<string>): void => {
    if (masked) controller.enqueue(masked);
  };
  return {
    transform(chunk, controller) {
      if (typeof chunk !== "string") throw fail("invalid_option", "expected text: use a TextDecoderStream first");
      pass(push(chunk), controller);
    },
    flush: (controller) => pass(finish(), controller),
  };
}

/** The JSON text of any value. */
export const plainJson = (value: unknown): string | undefined => JSON.stringify(value, plainValues());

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
