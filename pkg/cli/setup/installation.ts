// The changes to the disk that set toolweir up in an agent, for a user or for a project, or take it out.
import fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fail } from "../../errors.js";
import { NATIVE_FILE } from "../native.js";
import { loadSettings } from "../settings.js";
import type { Agent, Site, Wanted } from "./agent.js";
import type { ConfigFile } from "./config-file.js";
import { type Done, reconcile } from "./entries.js";
import { JsonFile } from "./json-file.js";
import { lasting } from "./lasting.js";
import { projectLauncher, RETIRED_LAUNCHER, userLauncher } from "./launcher.js";
import { launcherScript, PASS_THROUGH_LAUNCHER } from "./proxy-launcher.js";
import { quoted } from "./shell.js";
import { fileStep, type Step } from "./steps.js";
import { TomlFile } from "./toml-file.js";
import { type Server, serversOf, unwrapServers, wrapServers } from "./wrapping.js";

const RECORD_VERSION = 1;

/** A change that the launcher also makes by itself. */
export const NEW_FOLDER = "+ the folder";

/** What the user has chosen. Each that is missing stays as it was. */
export interface Choices {
  /** toolweir's home, if the agent has to be told of it. */
  home?: string | undefined;
  context?: boolean | undefined;
  prefix?: boolean | undefined;
  /** Missing means that each MCP server stays as it is. */
  proxy?: boolean | undefined;
}

/** The stored record of a setup. */
interface Stored extends Done, Omit<Choices, "proxy"> {
  version: typeof RECORD_VERSION;
}

export function userFolder({ homes }: Agent): string {
  const variables: NodeJS.ProcessEnv = { ...process.env, HOME: homedir() };
  const [name = "", path = ""] = homes.find(([each]) => variables[each]) ?? [];
  return resolve(variables[name] + path);
}

export class Installation {
  readonly agent: Agent;
  readonly folder: string;
  readonly launcher: string;
  readonly isThere: boolean;
  readonly stored: Stored;
  readonly #isProject: boolean;
  readonly #files = new Map<string, ConfigFile>();

  /** The user's own, or that of the `project` in this folder. */
  constructor(agent: Agent, project?: string) {
    this.agent = agent;
    this.#isProject = project !== undefined;
    this.folder = project === undefined ? userFolder(agent) : join(project, agent.projectFolder);
    if (this.#isProject && this.folder === userFolder(agent)) {
      throw fail("invalid_option", `${this.folder} is your own folder: run this in a project, or without --project`);
    }
    this.launcher = this.#own("run");
    const record = new JsonFile(this.#own("setup.json"));
    this.isThere = record.existed;
    if (record.existed && record.get(["version"]) !== RECORD_VERSION) {
      throw fail("invalid_settings", `${record.path} was written by another release of toolweir; use that one`);
    }
    this.stored = { version: RECORD_VERSION, added: [], made: [], ...Object(record.get([])) };
  }

  get site(): Site {
    const { agent, folder, launcher, stored } = this;
    const file = (name: string): ConfigFile => this.#file(name);
    if (this.#isProject) {
      return { folder, file, run: (mode) => `sh ${agent.projectRoot}/${agent.projectFolder}/toolweir/run ${mode}` };
    }
    const { store, journal, sessions } = loadSettings({ ...process.env, TOOLWEIR_HOME: stored.home }).layout;
    const variables = Object.entries({ TOOLWEIR_HOME: stored.home, TOOLWEIR_CONTEXT: stored.context });
    const user: Site["user"] = {
      launcher,
      prefix: stored.prefix === false ? undefined : this.#own("bin", NATIVE_FILE),
      exports: variables
        .map(([name, value]) => (value === undefined ? "" : `export ${name}=${quoted(String(value))}\n`))
        .join(""),
      writable: [store, journal, sessions],
      earlier(name, path) {
        const [known, now] = [
          stored.added.find((it) => it.file === name && isDeepStrictEqual(it.path, path)),
          file(name).get(path),
        ];
        return String(now).startsWith(dirname(launcher)) ? known?.earlier : now;
      },
    };
    return { folder, file, user, run: (mode) => `${quoted(launcher)} ${mode}` };
  }

  /** In this order, the client never sees a path before its file is there. */
  addition({ proxy, ...choices }: Choices): Step[] {
    const { agent, stored } = this;
    if (!this.#isProject) Object.assign(stored, JSON.parse(JSON.stringify(choices)));
    const [site, program] = [this.site, this.#own("bin", NATIVE_FILE)];
    const parts = site.user && lasting({ runtime: this.#own("runtime"), program });
    if (site.user && !parts?.source) site.user.prefix = undefined;
    const { files = {}, entries = [], folders = [], servers } = agent.wants(site);
    const script = parts
      ? userLauncher(agent, { ...parts, program, folders, exports: site.user?.exports ?? "" })
      : projectLauncher(agent);
    const steps = [...(parts?.steps ?? []), fileStep(this.launcher, script, 0o755, "hands each event to toolweir")];

    for (const path of folders.filter((each) => !fs.existsSync(each))) {
      steps.push({ path, changes: [NEW_FOLDER], make: () => fs.mkdirSync(path, { recursive: true, mode: 0o700 }) });
    }

    reconcile((name) => this.#file(name), stored, entries);
    if (parts && servers) {
      const [file, launcher] = [this.#file(servers.file), this.#own("mcp-proxy")];
      if (proxy === false || this.obstacleToWrapping) unwrapServers(file, this.servers);
      else if (proxy) wrapServers(file, this.servers, launcher);
      const text = launcherScript({ ...parts, agent: agent.name, besideHook: servers.besideHook, home: stored.home });
      if (this.servers.some(({ kind }) => kind === "wrapped"))
        steps.push(fileStep(launcher, text, 0o755, "starts an MCP server behind the proxy"));
    }
    return [
      ...steps,
      ...Object.entries(files).map(([name, { text, what }]) => fileStep(join(this.folder, name), text, 0o644, what)),
      fileStep(this.#own("setup.json"), `${JSON.stringify(stored, null, 2)}\n`, 0o644, "what --remove restores"),
      ...this.#savings(),
    ];
  }

  removal(): Step[] {
    if (!fs.existsSync(this.launcher) && !this.isThere) return [];
    const { files = {}, entries = [], servers } = this.agent.wants(this.site);
    if (!this.isThere) this.stored.added = entries.filter(({ value }) => JSON.stringify(value).includes("toolweir"));
    if (servers) unwrapServers(this.#file(servers.file), this.servers);
    reconcile((name) => this.#file(name), this.stored, []);

    const deleting = (path: string): Step[] =>
      fs.existsSync(path) ? [{ path, changes: ["- all of it"], make: () => this.#delete(path) }] : [];
    const what = "now does nothing; delete it once running sessions have ended";
    const retiring = (path: string, text: string | undefined): Step[] =>
      text === undefined || this.#isProject
        ? deleting(path)
        : fs.existsSync(path)
          ? [fileStep(path, text, 0o755, what)]
          : [];
    return [
      ...this.#savings(),
      ...Object.entries(files).flatMap(([name, { retired }]) => retiring(join(this.folder, name), retired)),
      ...retiring(this.launcher, RETIRED_LAUNCHER),
      ...retiring(this.#own("mcp-proxy"), PASS_THROUGH_LAUNCHER),
      ...["bin", "runtime", "setup.json"].flatMap((name) => deleting(this.#own(name))),
    ];
  }

  /** The user's MCP servers, if the agent needs them behind the proxy. */
  get servers(): Server[] {
    const place = this.#serverPlace;
    return place ? serversOf(place.path, this.#file(place.file).get(place.path)) : [];
  }

  get obstacleToWrapping(): string | undefined {
    const ruling = this.#serverPlace?.rulings.find(
      ([path, word]) => fs.existsSync(path) && fs.readFileSync(path).includes(word),
    );
    return ruling && `${ruling[0]} allows or denies servers by their command, which the proxy would change`;
  }

  get #serverPlace(): Wanted["servers"] {
    return this.agent.wants(this.site).servers;
  }

  /** A file that the setup has made goes when nothing is left in it. */
  #savings(): Step[] {
    return [...this.#files].map(([name, file]) => {
      const isLeftOver = file.isBlank && this.stored.made.some((place) => isDeepStrictEqual(place, [name]));
      return {
        path: file.path,
        changes: file.changes,
        make: () => (isLeftOver ? this.#delete(file.path) : file.save()),
      };
    });
  }

  /** With the folders that it leaves empty, up to the agent's own. */
  #delete(path: string): void {
    fs.rmSync(path, { recursive: true, force: true });
    const folder = dirname(path);
    const isSpare = folder.startsWith(this.folder) && (this.#isProject || folder !== this.folder);
    if (isSpare && !fs.lstatSync(folder).isSymbolicLink() && fs.readdirSync(folder).length === 0) this.#delete(folder);
  }

  #file(name: string): ConfigFile {
    const path = join(this.folder, name);
    const file =
      this.#files.get(name) ?? (name.endsWith(".toml") ? new TomlFile(path) : new JsonFile(path, { comments: true }));
    this.#files.set(name, file);
    return file;
  }

  #own(...names: string[]): string {
    return join(this.folder, "toolweir", ...names);
  }
}
