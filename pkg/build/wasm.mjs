// Compiles the core to wasm.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { namedInOrder } from "./arrange.mjs";
import { ANONYMOUS_PATHS, ROOT, requireRust, run, runPackage, TARGET_DIR, tool, WASM_TARGET } from "./tools.mjs";

export const GENERATED = join(ROOT, "pkg/generated");
const VIEWER_GENERATED = join(ROOT, "www/generated");

const FEATURES = ["simd", "bulk-memory", "reference-types", "multivalue", "sign-ext", "nontrapping-float-to-int"];

/**
 * For the component: full optimisation with less inlining and unrolling. That is a sixth smaller and a fifth slower than
 * the default, and still vectorises the scanners, which `opt-level = "s"` does not.
 */
const LLVM = ["-inline-threshold=30", "-inlinehint-threshold=100", "-unroll-runtime=false", "-unroll-threshold=120"];

/** The binding for pages and workers, which have to download it. */
const SMALL = "js";

/** The data follows the stack, and an address below 1 MiB takes a byte less. Nothing in the core nests deeper than 128. */
const SMALL_FLAGS = ["-Cllvm-args=-inline-threshold=0", `-Clink-arg=-zstack-size=${704 << 10}`];

/**
 * Builds the crate with one binding, and gives the module's path.
 * @param {"js" | "viewer" | "component" | "embedded"} binding
 * @param {boolean} quick
 */
export function compile(binding, quick) {
  requireRust(WASM_TARGET);
  const profile = quick ? "quick" : binding === SMALL ? "small" : "release";
  const flags = ["-Ctarget-feature=+simd128", ANONYMOUS_PATHS];
  if (!quick && binding === "component") flags.push(...LLVM.map((flag) => `-Cllvm-args=${flag}`));
  const build = ["--locked", "--lib", "--crate-type", "cdylib", "--profile", profile, "--features", binding];
  const own = profile === "small" ? SMALL_FLAGS : [];
  run("cargo", ["rustc", ...build, "--target", WASM_TARGET, "--target-dir", TARGET_DIR, "--", ...own], {
    CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
  });
  return join(TARGET_DIR, WASM_TARGET, profile, "toolweir.wasm");
}

/**
 * @param {string} from
 * @param {string} to
 * @param {string[]} passes
 */
function wasmOpt(from, to, passes) {
  runPackage("binaryen", "wasm-opt", [...passes, ...FEATURES.map((name) => `--enable-${name}`), from, "-o", to]);
}

/**
 * @param {string} from
 * @param {string} to
 */
export function optimise(from, to) {
  // Large merged functions cost a hook its start-up, and like functions side by side compress better.
  wasmOpt(from, to, ["-Os", "--one-caller-inline-max-function-size=30", "--reorder-functions-by-name"]);
}

/**
 * For the fewest bytes after gzip.
 * @param {string} path
 */
function minimise(path) {
  const assumed = ["--zero-filled-memory", "--low-memory-unused", "--one-caller-inline-max-function-size=10"];
  const passes = ["-Oz", "--gufa", "-Oz", "--reorder-functions", "--strip-producers", "--strip-target-features"];
  wasmOpt(path, path, [...assumed, ...passes]);
  writeFileSync(path, namedInOrder(readFileSync(path)));
  wasmOpt(path, path, ["--reorder-functions-by-name"]);
}

/**
 * Writes the small module and its glue to `pkg/generated`. The whole one goes to `node` in there, and to `www/generated`.
 * @param {boolean} quick
 */
export function buildJsBindings(quick) {
  const whole = bind("viewer", quick);
  write(VIEWER_GENERATED, whole);
  const { "wasm-base64.js": _script, "wasm-base64.d.ts": _type, ...forNode } = whole;
  write(join(GENERATED, "node"), forNode);
  // The whole can do all that the small one does, which spares a quick build the second compile. Its types serve both.
  write(GENERATED, { ...(quick ? whole : bind(SMALL, quick)), "glue.d.ts": whole["glue.d.ts"] ?? "" });
}

/**
 * @param {string} folder
 * @param {Record<string, string | Buffer>} files
 */
function write(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}

/**
 * A module and its glue, by their file names.
 * @param {"js" | "viewer"} binding
 * @param {boolean} quick
 * @returns {Record<string, string | Buffer>}
 */
function bind(binding, quick) {
  const raw = join(TARGET_DIR, "bindgen");
  rmSync(raw, { recursive: true, force: true });
  const module = compile(binding, quick);
  run(tool("wrap-wasm"), [binding === SMALL ? "small" : "js", module, raw]);
  const bound = join(raw, "toolweir_bg.wasm");
  if (binding === SMALL) minimise(bound);
  else if (!quick) optimise(bound, bound);

  const wasm = readFileSync(bound);
  return {
    "toolweir.wasm": wasm,
    "toolweir.d.wasm.ts": "declare const module: WebAssembly.Module;\nexport default module;\n",
    "wasm-base64.js": `export default "${wasm.toString("base64")}";\n`,
    "wasm-base64.d.ts": "declare const base64: string;\nexport default base64;\n",
    // The glue keeps its instance in variables of its own, so each call of this function makes a separate one.
    "glue.js": `export function instantiate(module) {
const document = undefined;
${readFileSync(join(raw, "toolweir.js"), "utf8")}
return { api: wasm_bindgen, memory: wasm_bindgen.initSync({ module }).memory };
}\n`,
    "glue.d.ts": `${readFileSync(join(raw, "toolweir.d.ts"), "utf8")}
export { wasm_bindgen as Bindings };
export function instantiate(module: WebAssembly.Module): { api: typeof wasm_bindgen; memory: WebAssembly.Memory };\n`,
  };
}
