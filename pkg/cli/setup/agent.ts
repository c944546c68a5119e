// What an installer says about its agent. `installation.ts` does the rest.
import type { ConfigFile, Path } from "./config-file.js";

export interface Agent {
  /** As `setup` and `hook` take it, and as its own command is called. */
  name: string;
  title: string;
  /** The folder with the user's settings: the first of these variables that is set, with the path under it. */
  homes: [variable: string, path: string][];
  /** The folder in there with its transcripts, if they are plain files. */
  transcripts?: string;
  /** The folder in a project. */
  projectFolder: string;
  /** In a project, a word for the shell that names its root. A plugin needs none. */
  projectRoot?: string;
  /** The hook's answer that tells the user something. */
  telling(message: string): string;
  /** The one that stands in for a result when the program has crashed. */
  withholding(notice: string): string;
  /** The event for a command that has printed this, for `doctor`. */
  trial(printed: string): object;
  /** Runs a command as the client would, if it has a shell prefix, and throws unless that is filtered. */
  tryPrefix?(site: Site): void;
  /** Everything that has to be there. */
  wants(site: Site): Wanted;
  /** What the user still has to do. */
  advice?(site: Site): string[];
  /** What keeps the setup from working, each as a clause. */
  obstacles?(site: Site): string[];
  /** What a project's setup cannot do, that the user's own can. */
  lackInProject?: string;
}

/** Where toolweir is being set up. */
export interface Site {
  /** The agent's folder, the user's or the project's. */
  folder: string;
  /** Missing in a project. */
  user?: UserSite | undefined;
  /** The command that runs the launcher, for a shell. */
  run(mode: Mode): string;
  /** A file of the agent's, by its path in `folder`. */
  file(name: string): ConfigFile;
}

export interface UserSite {
  launcher: string;
  /** The native program, if there is one and commands are to run behind it. */
  prefix: string | undefined;
  /** The lines with which a script gives toolweir the choices of the setup. */
  exports: string;
  /** The folders in toolweir's home that a command's filter writes to. */
  writable: string[];
  /** What a setting was before toolweir took it. */
  earlier(file: string, path: Path): unknown;
}

/** `start` is the hook at a session's start, and `result` the one that must not let a text through. */
export type Mode = "start" | "result" | "hook";

export interface Wanted {
  /** Files that are all ours, by their paths in the agent's folder. */
  files?: Record<string, { text: string; what: string; retired?: string }>;
  entries?: Entry[];
  /** Folders that the client's sandbox does not start without. Each event makes them again. */
  folders?: string[];
  /** Where the user's MCP servers are, if they need the proxy. */
  servers?: {
    file: string;
    path: Path;
    besideHook: boolean;
    /** Files, each with a word that allows or denies servers by their command. */
    rulings: [path: string, word: string][];
  };
}

/** Something of ours in a file of the agent's. */
export interface Entry {
  file: string;
  path: Path;
  value: unknown;
  /** For an item of the list at `path`: the text that tells it from the others. */
  key?: string;
  /** Whether a value that is already there stays. */
  yields?: boolean;
  /** For a group of hooks: whether it stays, empty, so that those after it keep their positions. */
  leavesGap?: boolean;
}

/** A command as the only hook of a group, which is how Claude Code, Gemini CLI and Codex list them. */
export function hookEntries(file: string, site: Site, events: Record<string, Mode>, more: object = {}): Entry[] {
  return Object.entries(events).map(([event, mode]) => {
    const command = site.run(mode);
    return { file, path: ["hooks", event], key: command, value: { hooks: [{ type: "command", command, ...more }] } };
  });
}

export const systemMessage = (message: string): string => JSON.stringify({ systemMessage: message });
