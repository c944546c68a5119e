// Builds the WebAssembly components.
import { cpSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { DIST } from "./package.mjs";
import { ROOT, run, tool } from "./tools.mjs";
import { compile, optimise } from "./wasm.mjs";

/** Relative to the root. It is kept outside `dist`, which every change to the TypeScript empties. */
export const COMPONENT = "target/component/component.wasm";

/** The one inside the Python package, which its wheel takes from there. */
export const EMBEDDED = "python/src/toolweir/core.wasm";

/**
 * @param {"component" | "embedded"} binding
 * @param {boolean} quick
 */
export function buildComponent(binding, quick) {
  const optimised = join(ROOT, dirname(COMPONENT), `${binding}-module.wasm`);
  mkdirSync(dirname(optimised), { recursive: true });
  const module = compile(binding, quick);
  // wasm-opt reads modules, not components, and keeps the section that describes the world.
  if (!quick) optimise(module, optimised);
  const component = join(ROOT, binding === "component" ? COMPONENT : EMBEDDED);
  run(tool("wrap-wasm"), ["component", quick ? module : optimised, component]);
}

/** Puts the component and its WIT into the package. */
export function packageComponent() {
  cpSync(join(ROOT, COMPONENT), join(DIST, "component.wasm"));
  cpSync(join(ROOT, "wit"), join(DIST, "wit"), { recursive: true });
}
