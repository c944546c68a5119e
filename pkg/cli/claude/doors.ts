// The pieces that close the ways past the hooks: the mod, and the proxy before the user's MCP servers.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { type LauncherTarget, launcherScript, PASS_THROUGH_LAUNCHER } from "../setup/proxy-launcher.js";
import { tryLauncher } from "../setup/trials.js";
import { namesOf, type Server, unwrapServers, wrapServers } from "../setup/wrapping.js";
import type { Installation } from "./install.js";
import { MOD, modFiles, NO_MOD } from "./mod.js";
import { obstacleToWrapping, serversIn, serversOutOfReach } from "./wrapping.js";

/** A file that has to be there: its path, text and mode, and what it is. */
export type Wanted = [path: string, text: string, mode: number, what: string];

export class Doors {
  readonly modFolder: string;
  readonly #launcher: string;
  readonly #installation: Installation;

  constructor(installation: Installation) {
    this.#installation = installation;
    this.modFolder = join(dirname(installation.places.settings), "skills", MOD);
    this.#launcher = join(dirname(installation.places.record), "mcp-proxy");
  }

  /** Edits the servers, and gives the files to write before those are saved. See `Choices` for `proxy`. */
  add(hook: string[], target: LauncherTarget, proxy: boolean | undefined): Wanted[] {
    const { servers } = this.#installation;
    const wanted = Object.entries(modFiles(hook)).map(
      ([name, text]): Wanted => [join(this.modFolder, name), text, 0o644, "the mod, for attachments and errors"],
    );
    if (proxy === false || this.#obstacle) return [...wanted, ...this.remove()];
    if (proxy) wrapServers(servers, serversIn(servers), this.#launcher);
    if (!this.#has("wrapped")) return wanted;
    return [...wanted, [this.#launcher, launcherScript(target), 0o755, "starts an MCP server behind the proxy"]];
  }

  /** The same for taking the servers out. The caller deletes the mod. */
  remove(): Wanted[] {
    const { servers } = this.#installation;
    unwrapServers(servers, serversIn(servers));
    const what = "now starts servers bare; delete it once running sessions have ended";
    return fs.existsSync(this.#launcher) ? [[this.#launcher, PASS_THROUGH_LAUNCHER, 0o755, what]] : [];
  }

  deleteMod(): void {
    fs.rmSync(this.modFolder, { recursive: true });
    const skills = dirname(this.modFolder);
    if (!fs.lstatSync(skills).isSymbolicLink() && fs.readdirSync(skills).length === 0) fs.rmdirSync(skills);
  }

  /** Throws unless the mod is there, and runs `hook`. */
  tryMod(hook: string[]): void {
    for (const [name, text] of Object.entries(modFiles(hook))) {
      const path = join(this.modFolder, name);
      if (!fs.existsSync(path)) throw new Error(`${path} is missing, so ${NO_MOD}`);
      if (fs.readFileSync(path, "utf8") !== text) throw new Error(`${path} is out of date`);
    }
  }

  /** Throws unless each server that is set to run behind the proxy would. It starts none of them. */
  tryProxy(): void {
    const { servers } = this.#installation;
    const wrapped = serversIn(servers).filter(({ kind }) => kind === "wrapped");
    if (wrapped.length > 0 && this.#obstacle) throw new Error(this.#obstacle);
    for (const launcher of new Set(wrapped.map(({ path }) => String(servers.get([...path, "command"]))))) {
      const names = this.#names("wrapped");
      const { runs, hasProxy } = tryLauncher(launcher);
      if (!runs) throw new Error(`${launcher} does not run, so these cannot start: ${names}`);
      if (!hasProxy) throw new Error(`Node or toolweir has moved, so these run without it: ${names}`);
    }
  }

  /** A line for each reason why servers are not behind the proxy. */
  get notes(): string[] {
    const loss = "errors are masked only where the mod runs, and oversized results are saved unmasked";
    const far = serversOutOfReach(this.#installation.servers);
    const why = this.#obstacle ?? '"toolweir setup claude" puts them there';
    return [
      ...(this.#has("bare") ? [`not behind the proxy: ${this.#names("bare")}. Their ${loss}: ${why}`] : []),
      ...(far.length > 0 ? [`out of the proxy's reach: ${far.join(", ")}. Their ${loss}`] : []),
    ];
  }

  get #obstacle(): string | undefined {
    return obstacleToWrapping(this.#installation.places.settings, this.#installation.servers);
  }

  #has(kind: Server["kind"]): boolean {
    return this.#names(kind) !== "";
  }

  #names(kind: Server["kind"]): string {
    return namesOf(serversIn(this.#installation.servers), kind);
  }
}
