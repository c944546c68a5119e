import { readFileSync } from "node:fs";

const bytes = (): Uint8Array<ArrayBuffer> => readFileSync(new URL("../generated/toolweir.wasm", import.meta.url));

let ahead: Promise<WebAssembly.Module> | undefined;
let compiled: WebAssembly.Module | undefined;

/** Starts to compile the core on another thread, for a process that has other work to do first. */
export function compileAhead(): void {
  ahead = WebAssembly.compile(bytes());
  // `loadModule`'s caller gets the error.
  ahead.catch(() => {});
}

/** The module, for a caller that cannot wait. */
export function moduleNow(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(bytes());
  return compiled;
}

export async function loadModule(): Promise<WebAssembly.Module> {
  const ready = await ahead;
  compiled ??= ready;
  return moduleNow();
}
