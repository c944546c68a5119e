import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./index.mjs";

/**
 * The folder with conda-forge's Node of that major version.
 * @param {number} major
 */
export function nodeFolder(major) {
  const prefix = join(ROOT, `target/node-${major}`);
  const create = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", `nodejs=${major}`];
  if (!existsSync(join(prefix, "bin/node"))) execFileSync("micromamba", create, { stdio: ["ignore", 2, 2] });
  return join(prefix, "bin");
}
