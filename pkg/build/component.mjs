// Builds the WebAssembly component.
import { cpSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { DIST } from "./package.mjs";
import { ROOT, run, tool } from "./tools.mjs";
import { compile, optimise } from "./wasm.mjs";

/** Relative to the root. It is kept outside `dist`, which every change to the TypeScript empties. */
export const COMPONENT = "target/component/component.wasm";

/** @param {boolean} quick */
export function buildComponent(quick) {
  const component = join(ROOT, COMPONENT);
  const optimised = join(dirname(component), "module.wasm");
  mkdirSync(dirname(component), { recursive: true });
  const module = compile("component", quick);
  // wasm-opt reads modules, not components, and keeps the section that describes the world.
  if (!quick) optimise(module, optimised);
  run(tool("wrap-wasm"), ["component", quick ? module : optimised, component]);
}

/** Puts the component and its WIT into the package. */
export function packageComponent() {
  cpSync(join(ROOT, COMPONENT), join(DIST, "component.wasm"));
  cpSync(join(ROOT, "wit"), join(DIST, "wit"), { recursive: true });
}
