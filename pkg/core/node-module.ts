import { readFileSync } from "node:fs";

const bytes = (): Uint8Array<ArrayBuffer> => readFileSync(new URL("../generated/toolweir.wasm", import.meta.url));

let ahead: Promise<WebAssembly.Module> | undefined;

/** Starts to compile the core on another thread, for a process that has other work to do first. */
export function compileAhead(): void {
  ahead = WebAssembly.compile(bytes());
  // `loadModule`'s caller gets the error.
  ahead.catch(() => {});
}

export const loadModule = (): WebAssembly.Module | Promise<WebAssembly.Module> =>
  ahead ?? new WebAssembly.Module(bytes());
