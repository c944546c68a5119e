import { setFlagsFromString } from "node:v8";
import { compileAhead } from "../core/node-module.js";

/**
 * Loads the core for a process that handles one text and ends. Load Node's larger modules first: after a flag has
 * changed, V8 no longer trusts Node's cache of them.
 */
export function startShortLived(): void {
  // Node waits at exit for the optimising compiler, which takes several times as long as an ordinary output does.
  // This budget still lets it start on a large one.
  setFlagsFromString("--wasm-tiering-budget=200000000");
  // Two thirds of the functions are never called.
  setFlagsFromString("--wasm-lazy-validation");
  compileAhead();
}
