// Builds the Python package's wheel, and installs it as a user would: in a new virtual environment, outside the checkout.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "./index.mjs";
import { CACHE_ENV } from "./wasmtime.mjs";

const QUIETLY = ["--quiet", "--disable-pip-version-check"];

/** @param {{ extras?: string }} [options] Such as `[langchain]`. */
export function installWheel({ extras = "" } = {}) {
  const folder = scratch();
  const program = join(folder, "venv/bin/python");
  const run = (/** @type {string} */ file, /** @type {string[]} */ words) =>
    execFileSync(file, words, { cwd: folder, stdio: ["ignore", 2, 2] });
  run("python3", ["-m", "venv", "venv"]);
  run(program, ["-m", "pip", "wheel", ...QUIETLY, "--no-deps", join(ROOT, "python")]);
  const wheel = join(folder, readdirSync(folder).find((name) => name.endsWith(".whl")) ?? "");
  run(program, ["-m", "pip", "install", ...QUIETLY, wheel + extras]);

  /**
   * What that Python prints, in a home and a working directory of its own.
   * @param {string[]} words
   * @param {{ input?: string, env?: Record<string, string> }} [options]
   */
  function python(words, { input = "", env } = {}) {
    const home = scratch();
    const options = { cwd: home, input, env: { PATH: process.env.PATH, HOME: home, ...CACHE_ENV, ...env } };
    return execFileSync(program, words, {
      ...options,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      stdio: ["pipe", "pipe", 2],
    });
  }
  return { python, wheel };
}
