// Brings a setup up to date after the package was upgraded, with the choices that the user made then.
import fs from "node:fs";
import { nativeProgram, withoutNative } from "../native.js";
import { JsonFile } from "../setup/json-file.js";
import { THIS_CLI } from "../setup/lasting.js";
import type { Step } from "../setup/steps.js";
import { Installation, RECORD_VERSION } from "./install.js";
import { places } from "./places.js";
import { addition } from "./plan.js";

/** No steps if toolweir is not set up. */
export function update(installation: Installation): Step[] {
  if (installation.hooks("PostToolUse").length === 0) return [];
  return addition(installation, {
    home: undefined,
    prefix: installation.hasPrefix,
    proxy: undefined,
    context: undefined,
  });
}

/**
 * For the hook. A setup of version 1 runs this file for each event, and nothing else of ours, and its shell prefix no
 * longer filters. Gives what the user should be told.
 */
export function updateIfOutdated(): string | undefined {
  const record = new JsonFile(places().record);
  if (!record.existed || record.get(["version"]) === RECORD_VERSION) return undefined;
  const installation = new Installation();
  const isThisCli = (path = ""): boolean => fs.existsSync(path) && fs.realpathSync(path) === THIS_CLI;
  if (!installation.hooks("PostToolUse").some(({ args }) => isThisCli(args[0]))) return undefined;
  for (const step of update(installation)) if (step.changes.length > 0) step.make();
  return `toolweir has brought its setup up to date${nativeProgram() ? "" : `, but ${withoutNative("claude")}`}.`;
}
