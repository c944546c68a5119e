// Runs the wasm-bindgen-test tests in Node.
import { requireRust, run, tool, WASM_TARGET } from "./tools.mjs";

requireRust(WASM_TARGET);
run("cargo", ["test", "--locked", "--target", WASM_TARGET, "--features", "js", "--test", "wasm"], {
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: tool("wasm-bindgen-test-runner"),
});
