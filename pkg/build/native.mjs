// Builds the native program.
import { copyFileSync, mkdirSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { ROOT, run, TARGET_DIR } from "./tools.mjs";

const FILE = process.platform === "win32" ? "toolweir.exe" : "toolweir";

/** Relative to the root. */
export const NATIVE = `dist/native/${process.platform}-${process.arch}/${FILE}`;

/** @param {boolean} quick */
export function buildNative(quick) {
  // Panic locations would otherwise carry the builder's home folder into the package.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const build = ["build", "--locked", "--package", "toolweir-cli", "--target-dir", TARGET_DIR];
  if (quick) run("cargo", build);
  else run("cargo", [...build, "--release"], { CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${cargoHome}=cargo` });

  // A program that is running cannot be written over.
  const [path, draft] = [join(ROOT, NATIVE), join(ROOT, `${NATIVE}.tmp`)];
  mkdirSync(dirname(path), { recursive: true });
  copyFileSync(join(TARGET_DIR, quick ? "debug" : "release", FILE), draft);
  renameSync(draft, path);
}
