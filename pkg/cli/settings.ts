import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { codeOf, fail, messageOf } from "../errors.js";
import { KEYS, PROJECT_KEYS, type Settings } from "./settings-keys.js";

export const USER_FILE = "settings.json";
export const PROJECT_FILE = ".toolweir.json";

/** Where all state lives. */
export function homeDirectory(env: NodeJS.ProcessEnv = process.env): string {
  if (env.TOOLWEIR_HOME) return resolve(env.TOOLWEIR_HOME);
  if (process.platform === "win32") return join(env.LOCALAPPDATA || join(homedir(), "AppData", "Local"), "toolweir");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "toolweir");
  return join(env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "toolweir");
}

/**
 * The user's file, then the project's, then the environment. Each mistake goes to `onMistake`; if that returns, the
 * key or file is left out and the rest still counts.
 */
export function loadSettings(onMistake: (error: Error) => void): Settings {
  const mistake = (where: string, problem: string): void => onMistake(fail("invalid_settings", `${where}: ${problem}`));
  const user = fromFile(join(homeDirectory(), USER_FILE), Object.keys(KEYS), mistake);
  const projectFile = findUp(process.cwd());
  const project = projectFile ? fromFile(projectFile, PROJECT_KEYS, mistake) : {};
  const exempt = (key: "tools" | "commands" | "paths"): string[] =>
    [user, project].flatMap((file) => file.exempt?.[key] ?? []);
  return {
    ...user,
    rules: [user, project].flatMap((file) => file.rules ?? []),
    exempt: { tools: exempt("tools"), commands: exempt("commands"), paths: exempt("paths") },
    ...fromEnvironment(mistake),
  };
}

type Mistake = (where: string, problem: string) => void;

function findUp(directory: string): string | undefined {
  const path = join(directory, PROJECT_FILE);
  if (existsSync(path)) return path;
  return dirname(directory) === directory ? undefined : findUp(dirname(directory));
}

function fromFile(path: string, allowed: string[], mistake: Mistake): Settings {
  let found: unknown = {};
  try {
    if (existsSync(path)) found = JSON.parse(new TextDecoder().decode(readFileSync(path)).trim() || "{}");
  } catch (error) {
    // The parser's own message quotes the file, which may hold secrets.
    const position = /position \d+/.exec(messageOf(error));
    mistake(path, codeOf(error) ? messageOf(error) : `not valid JSON in UTF-8${position ? ` at ${position}` : ""}`);
  }
  if (typeof found !== "object" || found === null || Array.isArray(found)) {
    mistake(path, "expected a JSON object");
    return {};
  }
  return Object.fromEntries(
    Object.entries(found).filter(([name, value]) => {
      const problem = problemWith(name, value, allowed);
      if (problem) mistake(path, `${name}: ${problem}`);
      return !problem;
    }),
  );
}

function problemWith(name: string, value: unknown, allowed: string[]): string | undefined {
  if (!Object.hasOwn(KEYS, name)) return `no such setting; there are ${allowed.join(", ")}`;
  if (!allowed.includes(name)) return `a project's file can only set ${allowed.join(", ")}`;
  const { type } = KEYS[name as keyof Settings];
  return type.accepts(value) ? undefined : `expected ${type.expected}`;
}

function fromEnvironment(mistake: Mistake): Settings {
  const found = Object.entries(KEYS).flatMap(([name, { type, env }]) => {
    const variable = env?.find((candidate) => process.env[candidate]);
    if (!variable) return [];
    const text = process.env[variable]?.trim() ?? "";
    const value = type.parse ? type.parse(text, variable) : text;
    if (type.accepts(value)) return [[name, value]];
    mistake(variable, `expected ${type.expected}`);
    return [];
  });
  return Object.fromEntries(found);
}
