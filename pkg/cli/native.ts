import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { version } from "../generated/version.js";

export const NATIVE_FILE: string = process.platform === "win32" ? "toolweir.exe" : "toolweir";

export const withoutNative = (agent: string): string =>
  `there is no native program for ${process.platform}-${process.arch}, so the hook runs in Node, which is slower, ` +
  "and there is no shell prefix, which is what compresses the commands that a hook cannot. To get one, run " +
  `"cargo install --locked --path cli" in a clone of toolweir, and then "toolweir setup ${agent}" again`;

/** The native program of this release that runs here: the package's own, or else one from `cargo install`. */
export function nativeProgram(): string | undefined {
  const packaged = new URL(`../native/${process.platform}-${process.arch}/${NATIVE_FILE}`, import.meta.url);
  const installed = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin", NATIVE_FILE);
  return [fileURLToPath(packaged), installed].find(
    (path) => spawnSync(path, ["--version"], { encoding: "utf8" }).stdout?.trim() === version,
  );
}
