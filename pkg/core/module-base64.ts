import { instantiate } from "../generated/glue.js";
import { compileBase64 } from "./compile-base64.js";
import type { Compiled } from "./runtime.js";

/** As a script, the module needs nothing of a bundler or a server: no asset rule, no path and no media type. */
export async function loadModule(): Promise<Compiled> {
  return { module: await compileBase64((await import("../generated/wasm-base64.js")).default), instantiate };
}
