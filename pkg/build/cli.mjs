// Bundles the CLI. An agent starts it on every call, and one script starts in half the time of the same code as modules.
import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { buildSync } from "esbuild";
import { ROOT } from "./tools.mjs";

/** @param {string} folder */
export function bundleCli(folder) {
  const source = bundle("pkg/cli/main.ts", {
    minifyWhitespace: true,
    lineLimit: 200,
    define: { "import.meta.url": "moduleUrl" },
    banner: {
      js: '(function (require, path) { "use strict"; const moduleUrl = require("node:url").pathToFileURL(path).href;',
    },
    footer: { js: "})" },
  });
  const name = `main-${createHash("sha256").update(source).digest("hex").slice(0, 12)}`;
  const launcher = bundle("pkg/cli/launch.ts", { define: { BUNDLE: JSON.stringify(name) } });

  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  writeFileSync(join(folder, `${name}.js`), source);
  writeFileSync(join(folder, `${name}.bin`), bytecode(source));
  writeFileSync(join(folder, "toolweir.cjs"), launcher, { mode: 0o755 });
}

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
function bundle(entry, options) {
  const { outputFiles = [] } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    packages: "external",
    platform: "node",
    target: "node20",
    format: "cjs",
    supported: { "dynamic-import": false },
    write: false,
    ...options,
  });
  return outputFiles.map((file) => file.text).join("");
}

/** @param {string} source */
function bytecode(source) {
  // V8 otherwise compiles a function only when it is first called.
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  return script.createCachedData();
}
