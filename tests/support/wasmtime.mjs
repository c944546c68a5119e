// Installs and runs the two wasmtime hosts: PyPI's in a virtual environment, and the Rust example.
import { execFileSync, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT } from "./index.mjs";

export const COMPONENT = join(ROOT, "dist/component.wasm");

/** Where wasmtime keeps what it has compiled, so that one process compiles the component for all. */
export const CACHE_ENV = { XDG_CACHE_HOME: join(ROOT, "target/cache"), PYTHONDONTWRITEBYTECODE: "1" };

/**
 * @param {string} program
 * @param {string[]} words
 */
const run = (program, words) => execFileSync(program, words, { cwd: ROOT, stdio: ["ignore", 2, 2] });

/** A Python that has wasmtime. */
export function python() {
  const environment = join(ROOT, "target/venv");
  const program = join(environment, "bin/python");
  if (!existsSync(join(environment, "bin/pip"))) run("python3", ["-m", "venv", environment]);
  const quietly = ["--quiet", "--disable-pip-version-check"];
  run(program, ["-m", "pip", "install", ...quietly, "--requirement", ".ci/requirements.txt"]);
  return program;
}

/**
 * Builds one of the Rust example's programs, and gives its path.
 * @param {"toolweir-host" | "measure"} name
 */
export function rustHost(name) {
  const target = join(ROOT, "examples/rust/target");
  const manifest = ["--manifest-path", "examples/rust/Cargo.toml", "--target-dir", target];
  run("cargo", ["build", "--quiet", "--locked", ...manifest, "--bin", name]);
  return join(target, "debug", name);
}

/** One instance of the component, behind `wasmtime_bridge.py`. Make one request at a time, and close it when done. */
export function startComponent() {
  const child = spawn(python(), [join(ROOT, "tests/support/wasmtime_bridge.py"), COMPONENT], {
    env: { ...process.env, ...CACHE_ENV },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  /**
   * @param {"call" | "reset" | "world" | "clock" | "drop"} name
   * @param {object} [fields]
   */
  async function request(name, fields = {}) {
    child.stdin.write(`${JSON.stringify([name, fields])}\n`);
    const line = await replies.next();
    if (line.done) throw new Error("the bridge to wasmtime has ended");
    const { value, trap } = JSON.parse(line.value);
    if (trap) throw new Error(`the component trapped: ${trap}`);
    return value;
  }

  /**
   * Calls an export, such as `compression#get`. A result is unwrapped: its error is thrown, with its code.
   * @param {string} path
   * @param {unknown[]} values
   */
  async function call(path, ...values) {
    const [within, name] = path.split("#");
    const value = await request("call", { interface: within, name, arguments: values });
    if (value?.tag === "err") throw Object.assign(new Error(value.payload.message), { code: value.payload.code });
    return value?.tag === "ok" ? value.payload : value;
  }

  return { request, call, close: () => child.stdin.end() };
}
