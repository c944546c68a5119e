// Puts stdio MCP servers behind the proxy, and takes them out again. Nothing here writes to the disk.
import type { ConfigFile, Path } from "./config-file.js";

/** One server in one of the client's files. */
export interface Server {
  name: string;
  path: Path;
  /** `ours` is toolweir's own, or behind a proxy that the user has set up. */
  kind: "bare" | "wrapped" | "ours" | "remote";
}

const LAUNCHER = /[\\/]toolweir[\\/]mcp-proxy$/;
const OURS = /(^|[\\/\n])toolweir(\.cjs|\.exe|\/run|@[^\n]*)?\n(proxy|mcp)(\n|$)/;

/** The `servers` that stand at `group` in a file. */
export function serversOf(group: Path, servers: unknown): Server[] {
  return Object.entries(Object(servers)).flatMap(([name, entry]) => {
    const kind = kindOf(entry);
    return kind ? [{ name, path: [...group, name], kind }] : [];
  });
}

/** The names of those of a kind, as a list for a person. It is empty if there are none. */
export function namesOf(servers: Server[], kind: Server["kind"]): string {
  const names = servers.filter((server) => server.kind === kind).map(({ name }) => JSON.stringify(name));
  return [...new Set(names)].join(", ");
}

function kindOf(entry: unknown): Server["kind"] | undefined {
  const { type = "stdio", command, args = [], url } = Object(entry) as Record<string, unknown>;
  if ((type !== "stdio" && type !== "local") || (url && !command)) return "remote";
  if (typeof command !== "string" || !command || !Array.isArray(args)) return undefined;
  if (LAUNCHER.test(command)) return typeof args[0] === "string" ? "wrapped" : undefined;
  return OURS.test([command, ...args].join("\n")) ? "ours" : "bare";
}

/** The server's own command becomes the first argument, so the entry itself says how to undo this. */
export function wrapServers(file: ConfigFile, servers: Server[], launcher: string): void {
  for (const { path, kind } of servers) {
    if (kind === "wrapped") file.set([...path, "command"], launcher);
    if (kind !== "bare") continue;
    file.asOneChange(path, "now behind the proxy", () => {
      file.prepend([...path, "args"], file.get([...path, "command"]));
      file.set([...path, "command"], launcher);
    });
  }
}

export function unwrapServers(file: ConfigFile, servers: Server[]): void {
  for (const { path } of servers.filter(({ kind }) => kind === "wrapped")) {
    file.asOneChange(path, "no longer behind the proxy", () => {
      file.set([...path, "command"], file.get([...path, "args", 0]));
      file.remove([...path, "args", 0]);
      // The client writes a list of its own before the variables; one at the end was added for the command.
      const [key, rest] = Object.entries(Object(file.get(path))).at(-1) ?? [];
      if (key === "args" && Object(rest).length === 0) file.remove([...path, "args"]);
    });
  }
}
