import { readFileSync } from "node:fs";

let compiled: WebAssembly.Module | undefined;

/** The core, compiled on first use. */
export function moduleNow(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(readFileSync(new URL("../generated/toolweir.wasm", import.meta.url)));
  return compiled;
}
