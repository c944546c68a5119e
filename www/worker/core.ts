/** The wasm core, as the rest of the worker calls it. */
import { compressionApi } from "../../pkg/compression.js";
import { Engine } from "../../pkg/core/engine.js";
import { loadModule } from "../../pkg/core/module-base64.js";
import { Runtime } from "../../pkg/core/runtime.js";
import { redactionApi } from "../../pkg/redaction.js";
import type { Store } from "../../pkg/types.js";
import type { MarkedText } from "../protocol.js";

/** A trial's original is shown and then dropped, or each keystroke would leave one behind. */
const FORGETFUL: Store = { get: () => undefined, put: () => "stored" };

export const ready = loadModule().then((module) => {
  const engine = new Engine(new Runtime(module), {}, { store: FORGETFUL, readFile: undefined, prose: undefined });
  return { engine, weir: { ...compressionApi(engine), ...redactionApi(engine) } };
});

export async function marked(text: string, isLossy = false): Promise<MarkedText> {
  const { runtime } = (await ready).engine;
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  if (starts.at(-1) !== text.length) starts.push(text.length + 1);
  const marks = runtime.call((core) => core.api.marks(core.input(text), isLossy));
  return { text, lineStarts: Uint32Array.from(starts), marks };
}
