/** The wasm core, as the rest of the worker calls it. */
import { compressionApi } from "../../pkg/compression.js";
import { compileBase64 } from "../../pkg/core/compile-base64.js";
import { Engine } from "../../pkg/core/engine.js";
import { type Core, Runtime } from "../../pkg/core/runtime.js";
import type { Config } from "../../pkg/records/options.js";
import { redactionApi } from "../../pkg/redaction.js";
import type { Store } from "../../pkg/types.js";
import { type Bindings, instantiate } from "../generated/glue.js";
import base64 from "../generated/wasm-base64.js";
import type { MarkedText } from "../protocol.js";

/** A trial's original is shown and then dropped, or each keystroke would leave one behind. */
const FORGETFUL: Store = { get: () => undefined, put: () => "stored" };

/** The viewer's module has all of the library's, and more. */
export const viewerApi = (core: Core): typeof Bindings => core.api as typeof Bindings;

/** A weir with these settings, which keeps nothing. */
export function weirWith(runtime: Runtime, config: Partial<Config>) {
  const engine = new Engine(runtime, config, {
    store: FORGETFUL,
    readFile: undefined,
    listFolder: undefined,
    leaveFile: undefined,
    maskKey: () => undefined,
    prose: undefined,
    states: undefined,
    record() {},
  });
  return { engine, weir: { ...compressionApi(engine), ...redactionApi(engine) } };
}

export const ready = compileBase64(base64).then((module) => weirWith(new Runtime({ module, instantiate }), {}));

export async function marked(text: string, isLossy = false): Promise<MarkedText> {
  const { runtime } = (await ready).engine;
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  if (starts.at(-1) !== text.length) starts.push(text.length + 1);
  const marks = runtime.call((core) => viewerApi(core).marks(core.input(text), isLossy));
  return { text, lineStarts: Uint32Array.from(starts), marks };
}
