// Puts the user's stdio MCP servers behind the proxy, and takes them out again. Nothing here writes to the disk.
import fs from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { JsonFile, type Path } from "./json-file.js";
import { managedFiles } from "./overrides.js";

/** One server in one of the client's files. */
export interface Server {
  name: string;
  path: Path;
  /** `ours` is toolweir's own, or behind a proxy that the user has set up. */
  kind: "bare" | "wrapped" | "ours" | "remote";
}

const LAUNCHER = /[\\/]toolweir[\\/]mcp-proxy$/;
const OURS = /(^|[\\/\n])toolweir(\.cjs|\.exe|@[^\n]*)?\n(proxy|mcp)(\n|$)/;

/** Where macOS keeps the settings of a managed device, for all users or in a folder for one. */
const [PROFILES, PROFILE] = ["/Library/Managed Preferences", "com.anthropic.claudecode.plist"];

/** The servers in a file: the user's own, and then those of each project. */
export function serversIn(file: JsonFile): Server[] {
  const groups: [Path, unknown][] = [[["mcpServers"], file.get(["mcpServers"])]];
  for (const [folder, project] of Object.entries(Object(file.get(["projects"])))) {
    groups.push([["projects", folder, "mcpServers"], Object(project).mcpServers]);
  }
  return groups.flatMap(([group, servers]) =>
    Object.entries(Object(servers)).flatMap(([name, entry]) => {
      const kind = kindOf(entry);
      return kind ? [{ name, path: [...group, name], kind }] : [];
    }),
  );
}

function kindOf(entry: unknown): Server["kind"] | undefined {
  const { type = "stdio", command, args = [], url } = Object(entry) as Record<string, unknown>;
  if (type !== "stdio" || (url && !command)) return "remote";
  if (typeof command !== "string" || !command || !Array.isArray(args)) return undefined;
  if (LAUNCHER.test(command)) return typeof args[0] === "string" ? "wrapped" : undefined;
  return OURS.test([command, ...args].join("\n")) ? "ours" : "bare";
}

/** The server's own command becomes the first argument, so the entry itself says how to undo this. */
export function wrapServers(file: JsonFile, launcher: string): void {
  for (const { path, kind } of serversIn(file)) {
    if (kind === "wrapped") file.set([...path, "command"], launcher);
    if (kind !== "bare") continue;
    file.asOneChange(path, "now behind the proxy", () => {
      file.prepend([...path, "args"], file.get([...path, "command"]));
      file.set([...path, "command"], launcher);
    });
  }
}

export function unwrapServers(file: JsonFile): void {
  for (const { path } of serversIn(file).filter(({ kind }) => kind === "wrapped")) {
    file.asOneChange(path, "no longer behind the proxy", () => {
      file.set([...path, "command"], file.get([...path, "args", 0]));
      file.remove([...path, "args", 0]);
      // The client writes a list of its own before the variables; one at the end was added for the command.
      const [key, rest] = Object.entries(Object(file.get(path))).at(-1) ?? [];
      if (key === "args" && Object(rest).length === 0) file.remove([...path, "args"]);
    });
  }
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
