import { instantiate } from "../generated/glue.js";
import module from "../generated/toolweir.wasm";
import { weirFactory } from "../weir.js";

export * from "../index.js";

/** Makes a weir. Every option is optional. */
export const createWeir = weirFactory({
  loadModule: () => ({ module, instantiate }),
  // A worker has 128 MB in all.
  maxInputBytes: 8 << 20,
  storeBytes: 16 << 20,
});
