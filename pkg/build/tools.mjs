// Finds and runs the programs that the build needs.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const WASM_TARGET = "wasm32-unknown-unknown";
export const TARGET_DIR = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

const CARGO_HOME = process.env.CARGO_HOME ?? join(homedir(), ".cargo");

/** A flag for rustc. Panic locations would otherwise carry the builder's home folder into the package. */
export const ANONYMOUS_PATHS = `--remap-path-prefix=${CARGO_HOME}=cargo`;

// rustup's folder is on the PATH only of shells that started after it was installed.
process.env.PATH += delimiter + join(CARGO_HOME, "bin");

/**
 * Runs a program in the project's root, and ends the process if it fails. Its output goes to stderr, since `npx` and
 * `npm pack` may build before they print data of their own.
 * @param {string} program
 * @param {string[]} words
 * @param {Record<string, string>} [env]
 */
export function run(program, words, env = {}) {
  const { status, error } = spawnSync(program, words, {
    cwd: ROOT,
    stdio: ["ignore", 2, 2],
    env: { ...process.env, ...env },
  });
  if (status !== 0) stop(`${program} ${words.join(" ")} failed${error ? `: ${error.message}` : ""}`);
}

/**
 * Runs a package's script with this Node.
 * @param {string} name The package.
 * @param {string} bin
 * @param {string[]} words
 */
export function runPackage(name, bin, words) {
  const folder = join(ROOT, "node_modules", name);
  run(process.execPath, [
    join(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin[bin]),
    ...words,
  ]);
}

/**
 * Checks for Rust, and adds a target if that is missing.
 * @param {string} target
 */
export function requireRust(target) {
  const found = spawnSync("rustc", ["--print", "target-libdir", "--target", target], { encoding: "utf8" });
  if (found.error) stop("Building toolweir from source needs Rust: install it from https://rustup.rs, then try again.");
  if (!existsSync(found.stdout.trim())) run("rustup", ["target", "add", target]);
}

/**
 * Builds one of the programs in `tools/`, and gives its path.
 * @param {"wrap-wasm" | "wasm-bindgen-test-runner"} name
 */
export function tool(name) {
  const target = join(TARGET_DIR, "tools");
  const features = name === "wrap-wasm" ? [] : ["--features", "test-runner"];
  const manifest = ["--manifest-path", "pkg/build/tools/Cargo.toml"];
  run("cargo", ["build", "--locked", ...manifest, "--target-dir", target, "--bin", name, ...features]);
  return join(target, "debug", name);
}

/**
 * @param {string} message
 * @returns {never}
 */
function stop(message) {
  console.error(message);
  process.exit(1);
}
