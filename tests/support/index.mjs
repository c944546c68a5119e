// What the JavaScript tests and the benchmarks share.
import { spawn, spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/toolweir.cjs");
export const NATIVE = join(ROOT, `dist/native/${process.platform}-${process.arch}/toolweir`);

/** @type {(() => void)[]} */
const cleanups = [];
process.on("exit", () => {
  for (const cleanup of cleanups.reverse()) cleanup();
});

/** A directory that is removed when the process ends. */
export function scratch() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "toolweir-test-")));
  cleanups.push(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

/**
 * Each file in and below a directory, with its text.
 * @param {string} directory
 * @returns {[path: string, text: string][]}
 */
export function textsUnder(directory) {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => join(parentPath, name)).map((path) => [path, readFileSync(path, "utf8")]);
}

/** @param {string} file A path under tests/corpus. */
export const sample = (file) => readFileSync(join(ROOT, "tests/corpus", file), "utf8");

/** @param {string} name A file in tests/host/events, without `.json`. */
export const hookEvent = (name) => JSON.parse(readFileSync(join(ROOT, "tests/host/events", `${name}.json`), "utf8"));

/** Random letters and digits, for a fake password. */
export function fakePassword(length = 20) {
  const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789";
  return Array.from({ length }, (_, at) => (at === 3 ? "7" : alphabet[randomInt(alphabet.length)])).join("");
}

/** A fake in a provider's format, which is masked wherever it stands. */
export const fakeToken = () => ["gh", "p_", fakePassword(36)].join("");

/**
 * An ordinary service log.
 * @param {number} lines
 */
export function serviceLog(lines) {
  const time = (/** @type {number} */ n) => new Date(Date.UTC(2026, 0, 5) + n * 1000).toISOString();
  return Array.from({ length: lines }, (_, n) => `${time(n)} INFO GET /orders/${1000 + n} 200 ${n % 90}ms\n`).join("");
}

/**
 * An environment with nothing of the user's own.
 * @param {string} home
 * @param {Record<string, string>} [more]
 */
export const isolated = (home, more) => ({ PATH: process.env.PATH, HOME: home, TOOLWEIR_HOME: home, ...more });

/**
 * Runs the CLI to its end.
 * @param {string[]} words
 * @param {{ home?: string, input?: string | Uint8Array, env?: Record<string, string>, cwd?: string }} [options]
 */
export function cli(words, { home = scratch(), input = "", env, cwd = home } = {}) {
  const options = { input, cwd, env: isolated(home, env), maxBuffer: 2 ** 28, timeout: 120_000 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...words], options);
  return { status, stdout: stdout.toString(), stderr: stderr.toString() };
}

/**
 * Waits until a server says that it is ready. From then on it runs in the background, and ends with this process.
 * @param {import("node:child_process").ChildProcess} child
 * @param {import("node:stream").Readable} output
 * @param {RegExp} pattern
 * @returns {Promise<RegExpExecArray>}
 */
export function outputMatching(child, output, pattern) {
  cleanups.push(() => child.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    let said = "";
    child.on("error", reject).on("close", () => reject(new Error(`${child.spawnfile} did not start: ${said}`)));
    output.on("data", function listen(chunk) {
      said += chunk;
      const match = pattern.exec(said);
      if (!match) return;
      child.unref();
      /** @type {import("node:net").Socket} */ (output).off("data", listen).resume().unref();
      resolve(match);
    });
  });
}

/**
 * Starts `toolweir serve` on a free loopback port. It ends with this process at the latest.
 * @param {{ home?: string, env?: Record<string, string>, flags?: string[] }} [options]
 */
export async function serve({ home = scratch(), env, flags = [] } = {}) {
  const child = spawn(process.execPath, [CLI, "serve", "--port", "0", ...flags], {
    cwd: home,
    env: isolated(home, env),
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [url] = await outputMatching(child, child.stderr, /http:\/\/[^\s/]+/);
  return { url, home, child };
}

/**
 * The recorded event of a command that has passed, with this output.
 * @param {string} stdout
 */
export function bashEvent(stdout) {
  const event = hookEvent("post-bash-small");
  return { ...event, tool_response: { ...event.tool_response, stdout } };
}
