// The manual is true: its links lead somewhere, and its examples run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { blocks } from "../support/docs.mjs";
import { CLI, isolated, ROOT, scratch } from "../support/index.mjs";

const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");
const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "ARCHITECTURE.md",
  ...fs.readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));

test("every link leads to a file, and to a heading in it", () => {
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of PAGES) {
    for (const [link, file, fragment] of read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(fs.existsSync(join(ROOT, target)), `${page}: ${link}`);
      if (!fragment) continue;
      const anchors = [...read(target).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => anchor(heading));
      assert.ok(anchors.includes(fragment), `${page}: ${link}`);
    }
  }
});

test("the README lists every page", () => {
  for (const page of PAGES.slice(1)) assert.ok(read("README.md").includes(`(${page}`), page);
});

test("the README's commands print what it shows", () => {
  const env = isolated(scratch());
  const examples = blocks("README.md", "console").flatMap((block) => block.split(/^\$ /m).slice(1));
  assert.ok(examples.length >= 2);
  for (const example of examples) {
    const [command, ...shown] = example.trimEnd().split("\n");
    const script = `toolweir() { "$0" "$CLI" "$@"; }; ${command.replaceAll("npx toolweir", "toolweir")}`;
    const printed = execFileSync("sh", ["-c", script, process.execPath], {
      cwd: ROOT,
      env: { ...env, CLI },
      encoding: "utf8",
    });
    assert.equal(printed.trimEnd(), shown.join("\n"), command);
  }
});

for (const page of [
  "README.md",
  ...["api", "ai-sdk", "server", "context", "events"].map((name) => `docs/${name}.md`),
]) {
  test(`the first JavaScript example of ${page} runs`, () => {
    const words = ["--input-type=module", "-e", blocks(page, "js")[0]];
    assert.notEqual(execFileSync(process.execPath, words, { cwd: ROOT, encoding: "utf8" }), "");
  });
}
