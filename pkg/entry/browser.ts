import { loadModule } from "../core/module-base64.js";
import { weirFactory } from "../weir.js";

export * from "../index.js";

/** Makes a weir. Every option is optional. */
export const createWeir = weirFactory({ loadModule });
