// PowerShell, for Claude Code's tool of that name.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT } from "./index.mjs";

/** The path of `pwsh`: the machine's own, or else a copy from conda-forge that is installed on first use. */
export function powerShell() {
  const prefix = join(ROOT, "target/powershell");
  const folders = [...(process.env.PATH ?? "").split(delimiter), join(prefix, "bin")];
  const found = () => folders.map((folder) => join(folder, "pwsh")).find((path) => existsSync(path));
  const install = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", "powershell"];
  try {
    if (!found()) execFileSync("micromamba", install, { stdio: ["ignore", 2, 2] });
  } catch (cause) {
    throw new Error("put PowerShell's pwsh on the PATH, or micromamba to install it with", { cause });
  }
  return String(found());
}
