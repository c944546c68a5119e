import { readFileSync } from "node:fs";
import { instantiate } from "../generated/node/glue.js";
import type { Compiled } from "./runtime.js";

let module: WebAssembly.Module | undefined;

/** The whole core, compiled on first use. */
export function moduleNow(): Compiled {
  module ??= new WebAssembly.Module(readFileSync(new URL("../generated/node/toolweir.wasm", import.meta.url)));
  return { module, instantiate };
}
