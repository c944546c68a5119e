// The component in wasmtime against the native crate. Native code picks AVX2 where it can; the component has only
// simd128, and also pays for copies across its boundary and for the checks of an epoch deadline.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, sample, scratch } from "../tests/support/index.mjs";
import { CACHE_ENV, COMPONENT, python, rustHost } from "../tests/support/wasmtime.mjs";
import { samples, sum } from "./lib/measure.mjs";

/** Each time is the least of this many, which other work on the machine cannot lower. */
const ROUNDS = "200";
const LOG_BYTES = 30_000;

/**
 * What a program prints, one JSON value a line.
 * @param {string} program
 * @param {string[]} words
 */
function printed(program, words) {
  const env = { ...process.env, ...CACHE_ENV };
  const lines = execFileSync(program, words, { cwd: ROOT, env, encoding: "utf8", stdio: ["ignore", "pipe", 2] });
  return JSON.parse(`[${lines.trim().replaceAll("\n", ",")}]`);
}

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const log = join(scratch(), "log");
  writeFileSync(log, sample("log/python-worker.txt").slice(0, LOG_BYTES));
  const corpus = samples();
  const files = [log, ...corpus.map(({ file }) => join(ROOT, "tests/corpus", file))];

  /** @type {[microseconds: number, length: number][][]} */
  const [native = [], wasm = []] = [
    printed("cargo", ["run", "--quiet", "--locked", "--release", "--example", "measure", ROUNDS, ...files]),
    printed(rustHost("measure"), [COMPONENT, ROUNDS, ...files]),
  ];
  if (native.some(([, length], at) => length !== wasm[at]?.[1])) throw new Error("the two did different work");
  const [nativeTime = 0, wasmTime = 0] = [native, wasm].map((rows) => sum(rows.slice(1).map(([time]) => time)));
  const bytes = sum(corpus.map(({ text }) => Buffer.byteLength(text)));
  report("corpus, natively", `${(bytes / nativeTime).toFixed(0)} MB/s`);
  report("corpus, in wasmtime", `${(bytes / wasmTime).toFixed(0)} MB/s`);
  report("wasmtime's time over native", `${(wasmTime / nativeTime).toFixed(2)}x`);

  const [instantiation] = printed(python(), ["bench/lib/instantiate.py", COMPONENT, ROUNDS]);
  report("instantiating the compiled component", `${instantiation.toFixed(0)} µs`);
  report("compressing a 30 KB log in it", `${wasm[0]?.[0].toFixed(0)} µs`);
  report("component.wasm, gzipped", `${(gzipSync(readFileSync(COMPONENT), { level: 9 }).length / 1000).toFixed(0)} KB`);
}
