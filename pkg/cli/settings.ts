import { homedir } from "node:os";
import { resolve } from "node:path";
import { toJson } from "../core/json.js";
import { nodeFiles } from "../core/node-files.js";
import { moduleNow } from "../core/node-module.js";
import { type Core, Runtime } from "../core/runtime.js";
import type { Loaded } from "../records/settings.js";

/** Where all state lives. */
export function homeDirectory(env: NodeJS.ProcessEnv = process.env): string {
  return Runtime.of(moduleNow()).call((core) => homeIn(core, variablesOf(env)));
}

/** The user's file, then the project's, then the environment. */
export function loadSettings(env: NodeJS.ProcessEnv = process.env): Loaded & { home: string } {
  const variables = variablesOf(env);
  return Runtime.of(moduleNow()).call((core) => {
    const home = homeIn(core, variables);
    const directory = workingDirectory();
    return { home, ...JSON.parse(core.api.loadSettings(nodeFiles, home, directory, core.input(variables))) };
  });
}

/** The footer's wording: for a reader who has a shell, or inside an agent. */
export function fetchHint(reader: "shell" | "agent"): string {
  const variables = variablesOf(process.env);
  return Runtime.of(moduleNow()).call((core) => core.api.fetchHint(reader === "agent", core.input(variables)));
}

/** Lets the project's file allow values and paths. See `Trusted` in `src/settings/load.rs`. */
export function trustProject(): { path: string; allow: number; allowPaths: string[] } {
  const [home, directory] = [homeDirectory(), workingDirectory()];
  return JSON.parse(Runtime.of(moduleNow()).call(({ api }) => api.trustProject(nodeFiles, home, directory)));
}

/** The key in the file `path`, which is made if there is none. */
export function maskKeyIn(path: string): string | undefined {
  return Runtime.of(moduleNow()).call(({ api }) => api.homeMaskKey(nodeFiles, path));
}

export const workingDirectory = (): string | undefined => unlessGone(() => process.cwd());

function homeIn(core: Core, variables: string): string {
  return resolve(core.api.homeFolder(process.platform, core.input(variables), unlessGone(homedir) ?? ""));
}

/** On Windows, a variable's name may be in any case. */
function variablesOf(env: NodeJS.ProcessEnv): string {
  const set = Object.entries(env).filter(([, value]) => value !== undefined);
  return toJson(nodeFiles.isWindows() ? set.map(([name, value]) => [name.toUpperCase(), value]) : set);
}

/** The working directory may have been deleted, and a container's user may have no folder. */
function unlessGone(find: () => string): string | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}

/** The get tool as `tools/list` gives it, in one line of JSON. */
export function getToolDefinition(): string {
  return JSON.stringify(JSON.parse(Runtime.of(moduleNow()).call(({ api }) => api.getToolDefinition())));
}
