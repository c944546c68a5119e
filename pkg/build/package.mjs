// Compiles the TypeScript into `dist`.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleCli } from "./cli.mjs";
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
  bundleCli(join(DIST, "cli"));
}
