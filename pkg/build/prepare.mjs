// What npm runs when it installs from a clone or a git URL. It imports no package, since none may be there yet.
import fs from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./tools.mjs";

const { env } = process;

/**
 * Installs the locked dependencies in `folder`, whatever the npm that runs this was told.
 * @param {string} folder
 * @param {"--include=dev" | "--omit=dev"} which
 */
function installDependencies(folder, which) {
  const here = ["--global=false", "--location=project", "--prefix", folder];
  run(process.execPath, [env.npm_execpath ?? "", "ci", "--ignore-scripts", which, ...here], { npm_config_include: "" });
}

/**
 * To prepare a git dependency, npm runs `npm install` in a temporary clone. Under `-g` that one is global too: it puts
 * a link to the clone in place of the folder that the outer install is filling, and the clone is then deleted
 * (npm/cli issue 3692). If that has happened, this makes the folder again, and gives its path.
 */
function undoLinkToTemporaryClone() {
  if (!env._PACOTE_NO_PREPARE_ || env.npm_config_global !== "true") return undefined;
  const packages = join(env.npm_config_global_prefix ?? "", process.platform === "win32" ? "" : "lib", "node_modules");
  const folder = join(packages, env.npm_package_name ?? "");
  const isLink = fs.lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || fs.realpathSync(folder) !== fs.realpathSync(ROOT)) return undefined;
  fs.unlinkSync(folder);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

const emptied = undoLinkToTemporaryClone();
// A global install, or one that omits development dependencies, brings none of the build's tools.
if (!fs.existsSync(join(ROOT, "node_modules/esbuild"))) installDependencies(ROOT, "--include=dev");
await import("./build.mjs");
if (emptied) {
  for (const file of ["package.json", "package-lock.json"]) fs.copyFileSync(join(ROOT, file), join(emptied, file));
  installDependencies(emptied, "--omit=dev");
}
