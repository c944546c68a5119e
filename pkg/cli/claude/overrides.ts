// Settings that switch a piece of toolweir's off, wherever Claude Code reads them.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { JsonFile } from "../setup/json-file.js";
import { type Installation, PREFIX } from "./install.js";
import { MOD, NO_MOD } from "./mod.js";

/** The client's own mod that holds an organisation's policy. */
const GUARD = "cc-plugin-sec-default@builtin";

/** Where an administrator puts files. */
const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

const MANAGED_FOLDER = MANAGED[process.platform] ?? "/etc/claude-code";

/** The files that an organisation's settings may be in, given the path of the user's own. */
export function managedFiles(settings: string): string[] {
  const dropIns = join(MANAGED_FOLDER, "managed-settings.d");
  const names = fs.existsSync(dropIns) ? fs.readdirSync(dropIns).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return [
    join(MANAGED_FOLDER, "managed-settings.json"),
    ...names.sort().map((name) => join(dropIns, name)),
    // The client's copy of what the organisation's server has sent.
    join(dirname(settings), "remote-settings.json"),
  ];
}

/** A sentence for each, which names the file and says what is lost. */
export function overrides({ settings }: Installation): string[] {
  const managed = managedFiles(settings.path).map((path) => new JsonFile(path));
  const project = ["settings.json", "settings.local.json"].map((name) => join(process.cwd(), ".claude", name));
  const all = [settings, ...project.map((path) => new JsonFile(path)), ...managed];

  /** Of several files that have a setting, the last counts. */
  const ifSet = (files: JsonFile[], path: string[], isBad: (value: unknown) => boolean, loss: string): string[] => {
    const file = files.findLast((each) => each.get(path) !== undefined);
    return file && isBad(file.get(path)) ? [`${file.path} sets ${path.at(-1)}, so ${loss}`] : [];
  };
  const isOn = (value: unknown): boolean => value === true;
  const locks = (what: string) => (value: unknown) => isOn(value) || (Array.isArray(value) && value.includes(what));
  const [noHooks, noServer] = ["toolweir's hooks do not run", "the model has no get tool"];
  return [
    ...ifSet(all, ["disableAllHooks"], isOn, noHooks),
    ...ifSet(all, ["env", PREFIX], (other) => other !== settings.get(["env", PREFIX]), "toolweir's does not run"),
    ...ifSet(all, ["enabledPlugins", `${MOD}@skills-dir`], (value) => value === false, NO_MOD),
    ...ifSet(managed, ["pluginConfigs", GUARD, "options", "allowManagedModsOnly"], isOn, NO_MOD),
    ...ifSet(managed, ["allowManagedHooksOnly"], isOn, noHooks),
    ...ifSet(managed, ["strictPluginOnlyCustomization"], locks("hooks"), noHooks),
    ...ifSet(managed, ["strictPluginOnlyCustomization"], locks("mcp"), noServer),
    ...[join(MANAGED_FOLDER, "managed-mcp.json")]
      .filter(fs.existsSync)
      .map((path) => `${path} is there, so ${noServer}`),
  ];
}
