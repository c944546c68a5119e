import { AsyncLocalStorage } from "node:async_hooks";
import { moduleNow } from "../core/node-module.js";
import { offload } from "../server/offload.js";
import { weirFactory } from "../weir.js";

export * from "../index.js";

/** Makes a weir. Every option is optional. */
export const createWeir = weirFactory({
  AsyncLocalStorage,
  loadModule: moduleNow,
  offload,
});
