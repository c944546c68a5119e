// Compiles the TypeScript into `dist`.
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { ROOT, runPackage } from "./tools.mjs";
import { GENERATED } from "./wasm.mjs";

export const DIST = join(ROOT, "dist");

export function buildPackage() {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  writeFileSync(join(GENERATED, "version.ts"), `export const version: string = ${JSON.stringify(version)};\n`);
  rmSync(DIST, { recursive: true, force: true });
  runPackage("typescript", "tsc", ["-p", "pkg/tsconfig.json"]);
  cpSync(GENERATED, join(DIST, "generated"), { recursive: true, filter: (path) => !path.endsWith("version.ts") });
  cpSync(join(ROOT, "pkg/records/event.schema.json"), join(DIST, "records/event.schema.json"));
  bundleCli();
}

/** One CommonJS file starts in half the time of the same code as modules, and an agent starts it on every call. */
function bundleCli() {
  const outfile = join(DIST, "cli/toolweir.cjs");
  rmSync(join(DIST, "cli"), { recursive: true });
  buildSync({
    absWorkingDir: ROOT,
    entryPoints: ["pkg/cli/main.ts"],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    target: "node20",
    format: "cjs",
    minifyWhitespace: true,
    lineLimit: 200,
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: '"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
  });
  chmodSync(outfile, 0o755);
}
