// Programs keep working: tests/api/ reports the public API, so that no change to it goes unseen.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { cli, ROOT } from "../support/index.mjs";

const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");
const filesIn = (folder, ending) =>
  fs
    .readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(ending))
    .sort();

/** A source without its comments, as lines. */
const declarations = (source) =>
  source
    .replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*$/gm, "")
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean);

/** Every declaration file that an entry point leads to. */
function typescript() {
  const { exports } = JSON.parse(read("package.json"));
  const entries = Object.values(exports).flatMap((target) =>
    typeof target === "string" ? target : Object.values(target),
  );
  const files = new Set(entries.filter((path) => path.endsWith(".js")).map((path) => relative(".", path)));
  const sections = [];
  for (const file of files) {
    const lines = declarations(read(file.replace(/\.js$/, ".d.ts")));
    for (const [, path] of lines.join("\n").matchAll(/(?:from |import\()"(\.[^"]+)"/g))
      files.add(join(dirname(file), path));
    sections.push([`# ${file}`, ...lines.filter((line) => !line.startsWith("import "))].join("\n"));
  }
  assert.ok(![...files].some((file) => file.includes("glue")), "a generated name is in the public types");
  return [...Object.keys(exports).map((entry) => join("toolweir", entry)), ...sections.sort()];
}

const wit = () => filesIn("wit", ".wit").flatMap((name) => [`# ${name}`, ...declarations(read(`wit/${name}`))]);

function commands() {
  const names = [
    ...cli(["--help"])
      .stdout.split("Commands:")[1]
      .matchAll(/^ {2}(\w+)/gm),
  ].map(([, name]) => name);
  return names
    .filter((name) => name !== "help")
    .flatMap((name) => {
      const help = cli([name, "--help"]).stdout;
      const flags = [...help.matchAll(/^ {2}(--[\w-]+(?: <[^>]+>)?)/gm)].map(([, flag]) => `toolweir ${name} ${flag}`);
      return [help.split("\n")[0].replace("Usage: ", "").replace(" [options]", ""), ...flags];
    });
}

function routes() {
  const source = filesIn("dist/server", ".js")
    .map((name) => read(`dist/server/${name}`))
    .join("\n");
  return [...source.matchAll(/\.(get|post)\("(\/[^"]*)"/g)]
    .map(([, method, path]) => `${method.toUpperCase()} ${path}`)
    .sort();
}

for (const [name, report] of Object.entries({ typescript, wit, commands, routes })) {
  test(`the public API is as reported: ${name}`, () => {
    const [path, now] = [join(ROOT, "tests/api", `${name}.txt`), `${report().join("\n")}\n`];
    if (process.env.UPDATE_API) fs.writeFileSync(path, now);
    const [reported, current] = [fs.readFileSync(path, "utf8"), new Set(now.split("\n"))];
    assert.deepEqual(
      reported.split("\n").filter((line) => !current.has(line)),
      [],
      "these are gone: if the manual shows one, CHANGELOG.md needs the upgrade step",
    );
    assert.equal(now, reported, "after an addition, run this with UPDATE_API=1");
  });
}
