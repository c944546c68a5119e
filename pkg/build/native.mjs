// Builds the native program, for this machine or for every platform that the tarball serves.
import { copyFileSync, mkdirSync, renameSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ANONYMOUS_PATHS, ROOT, requireRust, run, TARGET_DIR } from "./tools.mjs";

/**
 * Rust's target for each platform, by Node's name for it. The Linux ones are static, so they need no particular libc.
 * @type {Record<string, string | undefined>}
 */
const TARGETS = {
  "linux-x64": "x86_64-unknown-linux-musl",
  "linux-arm64": "aarch64-unknown-linux-musl",
  "darwin-x64": "x86_64-apple-darwin",
  "darwin-arm64": "aarch64-apple-darwin",
};

const HERE = `${process.platform}-${process.arch}`;
const FILE = process.platform === "win32" ? "toolweir.exe" : "toolweir";
const PROGRAM = ["--locked", "--package", "toolweir-cli", "--target-dir", TARGET_DIR];
const RELEASE_ENV = { CARGO_ENCODED_RUSTFLAGS: ANONYMOUS_PATHS, CARGO_PROFILE_RELEASE_STRIP: "symbols" };

/**
 * Relative to the root.
 * @param {string} platform
 */
const packaged = (platform) => `dist/native/${platform}/${FILE}`;

const OTHERS = Object.keys(TARGETS).filter((platform) => platform !== HERE);
export const NATIVE = packaged(HERE);
export const CROSS_BUILT = OTHERS.map(packaged);

/** @param {boolean} quick */
export function buildNative(quick) {
  const target = quick ? undefined : TARGETS[HERE];
  if (target) requireRust(target);
  if (quick) run("cargo", ["build", ...PROGRAM]);
  else run("cargo", ["build", ...PROGRAM, "--release", ...(target ? ["--target", target] : [])], RELEASE_ENV);
  place(HERE, join(target ?? "", quick ? "debug" : "release"));
}

/** Links with Zig, which needs no Apple SDK. It comes from PyPI, so this needs Python 3. */
export function crossBuild() {
  const [tools, targets] = [join(TARGET_DIR, "zig"), OTHERS.map((platform) => TARGETS[platform] ?? "")];
  run("python3", ["-m", "venv", tools]);
  run(join(tools, "bin/pip"), ["install", "--quiet", "--requirement", "pkg/build/requirements.txt"]);
  targets.forEach(requireRust);
  run("cargo", ["zigbuild", ...PROGRAM, "--release", ...targets.flatMap((target) => ["--target", target])], {
    ...RELEASE_ENV,
    PATH: join(tools, "bin") + delimiter + process.env.PATH,
  });
  for (const platform of OTHERS) place(platform, `${TARGETS[platform]}/release`);
}

/**
 * @param {string} platform
 * @param {string} folder Where cargo has left the program.
 */
function place(platform, folder) {
  // A program that is running cannot be written over.
  const path = join(ROOT, packaged(platform));
  mkdirSync(dirname(path), { recursive: true });
  copyFileSync(join(TARGET_DIR, folder, FILE), `${path}.tmp`);
  renameSync(`${path}.tmp`, path);
}
