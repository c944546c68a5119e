// What toolweir adds to Claude Code's files, and how it takes that out again. Nothing here writes to the disk.
import fs from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { GET_TOOL } from "../../agents/get-tool.js";
import { fail } from "../../errors.js";
import type { Path } from "../setup/config-file.js";
import { JsonFile } from "../setup/json-file.js";
import type { Hook } from "../setup/trials.js";
import { type Places, places } from "./places.js";

/** Each event that the hook gets, and what is missing without it. */
export const EVENTS = {
  PreToolUse: "a mask can be written over a credential",
  PostToolUse: "results are neither masked nor compressed",
  PostToolUseFailure: "failing calls are not recorded",
  SessionStart: "the context block is not added",
  UserPromptSubmit: "turns are not counted",
  Stop: "calls that never ended stay open in the viewer",
  SubagentStop: "a subagent's calls that never ended stay open in the viewer",
  SessionEnd: "sessions are not closed",
};

export const SERVER = "toolweir";
export const APPROVAL = `mcp__${SERVER}__${GET_TOOL}`;
export const PREFIX = "CLAUDE_CODE_SHELL_PREFIX";

/** After this long the client moves an MCP call to the background, where its result passes through no hook. 0 is never. */
export const MCP_BACKGROUND = "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS";

const COMMAND_CHARS = "TOOLWEIR_COMMAND_CHARS";

/** A larger prefix is a compiled program, and is not searched for a mention of ours. */
const MAX_SCRIPT_BYTES = 1 << 16;

/** The folders that a command in the client's sandbox may write to, and what it may not within them. */
export const WRITABLE: Path = ["sandbox", "filesystem", "allowWrite"];
const UNWRITABLE: Path = ["sandbox", "filesystem", "denyWrite"];
/** What the record calls the second of those: the list of trusted projects. */
const TRUSTED = "trusted";
const ALLOWED: Path = ["permissions", "allow"];

/** Version 1 has no `listed`, and comes from a setup with no native program. */
export const RECORD_VERSION = 2;

/** The stored record of what was there before the setup. */
interface Before {
  version: typeof RECORD_VERSION;
  /** The prefix that ours runs: the one in the settings, or else the one in the environment. */
  chained?: string | undefined;
  /** The earlier value of each variable that was set; `null` if it had none. */
  env: Record<string, string | null>;
  /** Dotted paths of what is to stay even if it is then empty or ours; `settings` and `servers` are the files. */
  kept: string[];
  /** What was added to each of the sandbox's lists, by its dotted path. */
  listed: Record<string, string>;
}

export interface Wishes {
  /** What starts toolweir, to which a command's name is added. */
  launcher: Hook;
  /** toolweir's home, if the agent has to be told of it. */
  home: string | undefined;
  /** toolweir's home, in any case. */
  writable: string;
  prefix: boolean;
  sessionStart: boolean;
  /** Missing means as it is. */
  context: boolean | undefined;
}

const SANDBOX: Path[] = [WRITABLE, UNWRITABLE, ["sandbox", "filesystem"], ["sandbox"]];

const CONTAINERS: Path[] = [
  ...Object.keys(EVENTS).map((event) => ["hooks", event]),
  ["hooks"],
  ALLOWED,
  ["permissions"],
  ["env"],
  ...SANDBOX,
];

export class Installation {
  readonly places: Places = places();
  readonly settings = new JsonFile(this.places.settings);
  readonly servers = new JsonFile(this.places.servers);
  readonly before: Before;

  constructor() {
    const record = new JsonFile(this.places.record);
    const version = record.get(["version"]);
    if (record.existed && version !== 1 && version !== RECORD_VERSION) {
      throw fail("invalid_settings", `${record.path} was written by another release of toolweir; use that one`);
    }
    const stored = record.existed ? record.get([]) : { env: {}, kept: this.#whatIsThere() };
    this.before = { ...(stored as Before), version: RECORD_VERSION, listed: Object(record.get(["listed"])) };
    if (version === 1)
      this.before.kept.push(...SANDBOX.filter((at) => this.settings.get(at)).map((at) => at.join(".")));
  }

  /** Our hooks for `event`, each with its place. */
  hooks(event: string, isOurs = (hook: unknown): boolean => runsOurs(hook, "hook")): (Hook & { path: Path })[] {
    return this.settings.items(["hooks", event]).flatMap((_, group) =>
      this.settings.items(["hooks", event, group, "hooks"]).flatMap((hook, index) => {
        return isOurs(hook) ? [{ ...(hook as Hook), path: ["hooks", event, group, "hooks", index] }] : [];
      }),
    );
  }

  /** The hooks that run our script at a session's start. */
  get sessionChecks(): (Hook & { path: Path })[] {
    return this.hooks("SessionStart", (hook) => /[\\/]toolweir[\\/]session-start$/.test(Object(hook).command));
  }

  /** Whether the client's prefix is ours, or another tool's that runs ours. */
  get hasPrefix(): boolean {
    const current = this.settings.get(["env", PREFIX]);
    return typeof current === "string" && this.#leadsToOurs(current);
  }

  /** Whether the client is set to show less of a command's output than toolweir is told. */
  get hasStaleBudget(): boolean {
    const shown = this.#shownChars;
    return shown !== undefined && !(Number(this.settings.get(["env", COMMAND_CHARS])) <= shown);
  }

  get #shownChars(): number | undefined {
    const shown = this.settings.get(["bashOutputMaxChars"]);
    return Number.isInteger(shown) && Number(shown) > 0 ? Number(shown) : undefined;
  }

  add({ launcher, home, writable, prefix, sessionStart, context }: Wishes): void {
    const { settings, servers } = this;
    const launching = (command: string): Hook => ({ command: launcher.command, args: [...launcher.args, command] });
    for (const event of Object.keys(EVENTS)) this.#setHook(event, this.hooks(event), launching("hook"));
    if (sessionStart)
      this.#setHook("SessionStart", this.sessionChecks, { command: this.places.sessionStart, args: [] });
    else this.#removeHooks(this.sessionChecks);
    const allowed = settings.items(ALLOWED);
    if (!allowed.includes(APPROVAL)) settings.set([...ALLOWED, allowed.length], APPROVAL);

    // The shell prefix runs inside the sandbox, and stores originals. A command must not switch masking off from there.
    this.#list(WRITABLE, writable);
    this.#list(UNWRITABLE, join(writable, "settings.json"));
    this.#list(UNWRITABLE, join(writable, "trusted"), TRUSTED);

    if (home) this.#setVariable("TOOLWEIR_HOME", home);
    if (context !== undefined) this.#setVariable("TOOLWEIR_CONTEXT", String(context));
    if (settings.get(["env", MCP_BACKGROUND]) === undefined) this.#setVariable(MCP_BACKGROUND, "0");
    if (this.#shownChars !== undefined) this.#setVariable(COMMAND_CHARS, String(this.#shownChars));
    else if (COMMAND_CHARS in this.before.env) this.#restoreVariable(COMMAND_CHARS);
    if (!prefix) this.#restoreVariable(PREFIX);
    else if (!this.hasPrefix) this.#takeOverPrefix();

    const server = servers.get(["mcpServers", SERVER]);
    // One that the user registered by hand stays as it is.
    if (server !== undefined && !runsOurs(server, "mcp")) return;
    // The settings' variables may not reach an MCP server.
    const shared = settings.get(["env", "TOOLWEIR_HOME"]);
    const env = typeof shared === "string" ? { TOOLWEIR_HOME: shared } : {};
    servers.set(["mcpServers", SERVER], { type: "stdio", ...launching("mcp"), env });
  }

  remove(): void {
    const { settings, servers, before } = this;
    for (const event of Object.keys(EVENTS)) this.#removeHooks(this.hooks(event));
    this.#removeHooks(this.sessionChecks);
    if (!before.kept.includes("approval")) this.#removeItem(ALLOWED, APPROVAL);
    for (const list of [WRITABLE, UNWRITABLE]) this.#removeItem(list, before.listed[list.join(".")]);
    this.#removeItem(UNWRITABLE, before.listed[TRUSTED]);
    for (const name of new Set([PREFIX, ...Object.keys(before.env)])) this.#restoreVariable(name);
    if (runsOurs(servers.get(["mcpServers", SERVER]), "mcp")) servers.remove(["mcpServers", SERVER]);

    for (const path of CONTAINERS) this.#dropIfEmpty(settings, path);
    this.#dropIfEmpty(servers, ["mcpServers"]);
  }

  /** Whether the setup made this file, and nothing else has been put in it. */
  isLeftOver(name: "settings" | "servers"): boolean {
    return !this.before.kept.includes(name) && isDeepStrictEqual(this[name].get([]), {});
  }

  #whatIsThere(): string[] {
    const { settings, servers } = this;
    // If our hooks are there and only the record has gone, what lies around them is taken to be ours too.
    if (this.hooks("PostToolUse").length > 0) return ["settings", "servers"];
    const found = {
      settings: fs.lstatSync(settings.path, { throwIfNoEntry: false }),
      servers: fs.lstatSync(servers.path, { throwIfNoEntry: false }),
      approval: settings.items(ALLOWED).includes(APPROVAL),
      mcpServers: servers.get(["mcpServers"]),
      ...Object.fromEntries(CONTAINERS.map((path) => [path.join("."), settings.get(path)])),
    };
    return Object.entries(found).flatMap(([name, value]) => (value ? [name] : []));
  }

  /** With `args`, the client starts a hook itself: no shell, and no prefix. */
  #setHook(event: string, [ours]: { path: Path }[], hook: Hook): void {
    const [settings, groups] = [this.settings, ["hooks", event]];
    if (ours) for (const key of ["command", "args"] as const) settings.set([...ours.path, key], hook[key]);
    else settings.set([...groups, settings.items(groups).length], { hooks: [{ type: "command", ...hook }] });
  }

  #removeHooks(hooks: { path: Path }[]): void {
    for (const { path } of hooks.toReversed()) {
      this.settings.remove(this.settings.items(path.slice(0, -1)).length === 1 ? path.slice(0, -2) : path);
    }
  }

  /** Puts `item` in a list, in place of the one that an earlier setup put there. */
  #list(list: Path, item: string, key = list.join(".")): void {
    const { settings, before } = this;
    if (before.listed[key] !== item) {
      this.#removeItem(list, before.listed[key]);
      delete before.listed[key];
    }
    if (settings.items(list).includes(item)) return;
    settings.set([...list, settings.items(list).length], item);
    before.listed[key] = item;
  }

  #removeItem(list: Path, item: string | undefined): void {
    const index = this.settings.items(list).indexOf(item);
    if (index >= 0) this.settings.remove([...list, index]);
  }

  #takeOverPrefix(): void {
    const current = this.settings.get(["env", PREFIX]) ?? process.env[PREFIX];
    this.before.chained = typeof current === "string" && current && !this.#leadsToOurs(current) ? current : undefined;
    delete this.before.env[PREFIX];
    this.#setVariable(PREFIX, this.places.prefix);
  }

  /** To chain such a prefix would make a loop. */
  #leadsToOurs(prefix: string): boolean {
    const stats = fs.statSync(prefix, { throwIfNoEntry: false });
    const script = stats?.isFile() && stats.size < MAX_SCRIPT_BYTES ? fs.readFileSync(prefix, "utf8") : "";
    return prefix.includes(this.places.prefix) || script.includes(this.places.prefix);
  }

  #setVariable(name: string, value: string): void {
    const current = this.settings.get(["env", name]);
    if (current === value) return;
    if (!(name in this.before.env)) this.before.env[name] = typeof current === "string" ? current : null;
    this.settings.set(["env", name], value);
  }

  #restoreVariable(name: string): void {
    const earlier = this.before.env[name];
    delete this.before.env[name];
    // A prefix that was put in place of ours since then is not ours to change.
    if (name === PREFIX && this.settings.get(["env", PREFIX]) !== this.places.prefix) return;
    if (typeof earlier === "string") this.settings.set(["env", name], earlier);
    else this.settings.remove(["env", name]);
  }

  #dropIfEmpty(file: JsonFile, path: Path): void {
    const value = file.get(path);
    const isEmpty = isDeepStrictEqual(value, {}) || isDeepStrictEqual(value, []);
    if (isEmpty && !this.before.kept.includes(path.join("."))) file.remove(path);
  }
}

/** Whether a hook or a server is one that `setup` wrote for this command, with the native program or with Node. */
export function runsOurs(entry: unknown, name: string): entry is Hook {
  const { command, args } = Object(entry) as { command?: unknown; args?: unknown };
  if (!Array.isArray(args)) return false;
  const isNative = /[\\/]toolweir[\\/]bin[\\/]toolweir(\.exe)?$/.test(String(command));
  return isNative ? args[0] === name : /[\\/]toolweir\.cjs$/.test(String(args[0])) && args[1] === name;
}
