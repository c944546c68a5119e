// What several benchmarks share.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, sample } from "../../tests/support/index.mjs";

/**
 * @typedef {object} Sample
 * @property {string} file
 * @property {string} class
 * @property {string} command
 * @property {number} exit_code
 * @property {string[]} must_keep
 * @property {string} text
 */

/**
 * The entries of one of the corpus's manifests, each with its text.
 * @returns {Sample[]}
 */
export function samples(manifest = "manifest.json") {
  /** @type {Omit<Sample, "text">[]} */
  const entries = JSON.parse(readFileSync(join(ROOT, "tests/corpus", manifest), "utf8"));
  return entries.map((entry) => ({ ...entry, text: sample(entry.file) }));
}

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * Milliseconds that `work` takes.
 * @param {() => unknown} work
 */
export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
