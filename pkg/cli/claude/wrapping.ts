// Finds the user's MCP servers in Claude Code's files, and what keeps them from the proxy.
import fs from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { Path } from "../setup/config-file.js";
import { JsonFile } from "../setup/json-file.js";
import { type Server, serversOf } from "../setup/wrapping.js";
import { managedFiles } from "./overrides.js";

/** Where macOS keeps the settings of a managed device, for all users or in a folder for one. */
const [PROFILES, PROFILE] = ["/Library/Managed Preferences", "com.anthropic.claudecode.plist"];

/** The servers in a file: the user's own, and then those of each project. */
export function serversIn(file: JsonFile): Server[] {
  const groups: [Path, unknown][] = [[["mcpServers"], file.get(["mcpServers"])]];
  for (const [folder, project] of Object.entries(Object(file.get(["projects"])))) {
    groups.push([["projects", folder, "mcpServers"], Object(project).mcpServers]);
  }
  return groups.flatMap(([group, servers]) => serversOf(group, servers));
}

/** Why no server may be put behind the proxy, if there is a reason. `settings` is the path of the user's own. */
export function obstacleToWrapping(settings: string, servers: JsonFile): string | undefined {
  if (process.platform === "win32") return "Windows cannot run the launcher";
  const projects = [process.cwd(), ...Object.keys(Object(servers.get(["projects"])))];
  const files = [
    settings,
    ...projects.flatMap((folder) => ["settings.json", "settings.local.json"].map((it) => join(folder, ".claude", it))),
    ...managedFiles(settings),
    ...(process.platform === "darwin" ? ["", basename(homedir())] : []).map((user) => join(PROFILES, user, PROFILE)),
  ];
  const ruling = files.find((path) => attempt(() => fs.readFileSync(path).includes("serverCommand")));
  return ruling && `${ruling} allows or denies servers by their command, which the proxy would change`;
}

/** The names of the servers that are not behind the proxy and that `setup` cannot put there, each with the reason. */
export function serversOutOfReach(servers: JsonFile): string[] {
  const path = join(process.cwd(), ".mcp.json");
  const shared = attempt(() => serversIn(new JsonFile(path))) ?? [];
  const remote = [...serversIn(servers), ...shared].filter(({ kind }) => kind === "remote");
  return [
    ...remote.map(({ name }) => `${JSON.stringify(name)} (not a stdio server)`),
    ...shared.filter(({ kind }) => kind === "bare").map(({ name }) => `${JSON.stringify(name)} (in ${path})`),
  ];
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
