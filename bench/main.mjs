// Prints the figures of docs/benchmarks.md. Times are only comparable within one run.
// usage: npm run bench -- [NAME...] [--peer URL]
import { readdirSync } from "node:fs";
import { parseArgs } from "node:util";

/**
 * What each benchmark's `run` gets.
 * @typedef {object} Bench
 * @property {(name: string, value: string | number) => void} report Prints one row.
 * @property {string | undefined} peer A running server with `/v1/compress`, to compare with.
 */

const { values, positionals } = parseArgs({ allowPositionals: true, options: { peer: { type: "string" } } });
const files = readdirSync(new URL(".", import.meta.url)).filter((file) => file.endsWith(".mjs"));
const names = files.map((file) => file.replace(".mjs", "")).filter((name) => name !== "main");

const unknown = positionals.find((name) => !names.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${names.join(", ")}.`);
  process.exit(2);
}

/** @type {Bench} */
const bench = { report: (name, value) => console.log(`  ${name.padEnd(60)} ${value}`), peer: values.peer };
for (const name of positionals.length > 0 ? positionals : names) {
  console.log(name);
  await (await import(`./${name}.mjs`)).run(bench);
}
