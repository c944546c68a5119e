import { compileBase64 } from "./compile-base64.js";

/** As a script, the module needs nothing of a bundler or a server: no asset rule, no path and no media type. */
export async function loadModule(): Promise<WebAssembly.Module> {
  return compileBase64((await import("../generated/wasm-base64.js")).default);
}
