// The cases on the native program, a process for each step.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isolated, NATIVE, scratch } from "../../support/index.mjs";
import { MASK_KEY, runCases } from "./run.mjs";

export const runInProgram = (cases) => runCases(cases, open);

const flag = ([name, value]) =>
  `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}${value === true ? "" : `=${value}`}`;

function open() {
  const home = scratch();
  writeFileSync(join(home, "mask.key"), `SECRET_KEY=${MASK_KEY}\n`);
  const env = isolated(home, { TOOLWEIR_JOURNAL: "off" });
  const run = (words, input) => execFileSync(NATIVE, words, { cwd: home, env, input, encoding: "utf8" });
  return {
    compress: ({ text, options = {} }) =>
      JSON.parse(run(["compress", "--json", ...Object.entries(options).map(flag)], text)),
    redactStream: ({ chunks }) => run(["redact"], chunks.join("")),
    hook: ({ event }) => run(["hook"], event).trimEnd() || undefined,
  };
}
