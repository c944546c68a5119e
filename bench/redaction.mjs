// Secrets caught, clean text left alone, findings in ordinary source code, and speed.
// TOOLWEIR_BENCH_SOURCE lists directories of source (default: node_modules), separated as in PATH.
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createWeir } from "toolweir";
import { ROOT } from "../tests/support/index.mjs";
import { percent } from "./lib/measure.mjs";

const SECRETS = new URL("../tests/secrets/", import.meta.url);
const SOURCE = /\.(c|cc|cjs|cpp|cs|go|h|java|js|mjs|php|pm|py|rb|rs|sh|ts|tsx)$/;
const TESTS = /[\\/](tests?|__tests__)[\\/]|[._](test|spec)\./;
const SPEED_BYTES = 40e6;

/**
 * @param {string} directory
 * @returns {string[]}
 */
function files(directory) {
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const path = join(directory, entry.name);
    return entry.isDirectory() ? files(path) : entry.isFile() ? [path] : [];
  });
}

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const weir = await createWeir();

  const { score } = await import(`${SECRETS}score.mjs`);
  for (const [name, maker] of Object.entries({ cases: "cases", "more-cases": "cases", rows: "allCases" })) {
    const cases = (await import(`${SECRETS}${name}.mjs`))[maker];
    const all = [1, 2, 3].flatMap((seed) => cases(seed));
    const rates = await score(all, (/** @type {string} */ text) => weir.redactText(text).text);
    report(`${name}: secrets caught`, percent(rates.recall));
    report(`${name}: clean cases untouched`, percent(rates.cleanUntouched));
  }

  // Tests are left out: they are full of made-up credentials, which are no false alarms.
  for (const directory of process.env.TOOLWEIR_BENCH_SOURCE?.split(delimiter) ?? [join(ROOT, "node_modules")]) {
    const root = realpathSync(directory);
    let [bytes, findings] = [0, 0];
    for (const path of files(root).filter((file) => SOURCE.test(file) && !TESTS.test(file.slice(root.length)))) {
      const content = readFileSync(path);
      bytes += content.length;
      findings += weir.redactText(content.toString()).findings.length;
    }
    const megabytes = bytes / 1e6;
    const rate = `${(findings / megabytes).toFixed(2)} (${findings} in ${megabytes.toFixed(1)} MB)`;
    report(`findings per MB in ${directory.replace(ROOT, "")}`, rate);
  }

  for (const kind of ["log", "json", "test", "keep", "terminal"]) {
    const samples = files(join(ROOT, "tests/corpus", kind)).map((path) => readFileSync(path, "utf8"));
    const bytes = Buffer.byteLength(samples.join(""));
    const rounds = Math.ceil(SPEED_BYTES / bytes);
    const start = process.cpuUsage();
    for (let round = 0; round < rounds; round++) for (const text of samples) weir.redactText(text);
    const { user, system } = process.cpuUsage(start);
    report(`redactText on ${kind} samples, MB/s of CPU time`, Math.round((bytes * rounds) / (user + system)));
  }
}
