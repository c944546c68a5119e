// Bundles the CLI: one script starts in half the time of the same code as modules.
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { ROOT } from "./tools.mjs";

/** @param {string} folder */
export function bundleCli(folder) {
  const outfile = join(folder, "toolweir.cjs");
  rmSync(folder, { recursive: true });
  buildSync({
    absWorkingDir: ROOT,
    entryPoints: ["pkg/cli/main.ts"],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    target: "node20",
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "moduleUrl" },
    banner: {
      js: '#!/usr/bin/env node\n"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename).href;',
    },
  });
  chmodSync(outfile, 0o755);
}
