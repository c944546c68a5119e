import { AsyncLocalStorage } from "node:async_hooks";
import { readFileSync } from "node:fs";
import { weirFactory } from "../weir.js";

export * from "../index.js";

/** Makes a weir. Every option is optional. */
export const createWeir = weirFactory({
  AsyncLocalStorage,
  loadModule: () => new WebAssembly.Module(readFileSync(new URL("../generated/toolweir.wasm", import.meta.url))),
});
