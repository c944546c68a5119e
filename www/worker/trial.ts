/** Does to a pasted text what `toolweir compress` would, with the settings of the server if there is one. */
import type { Config } from "../../pkg/records/options.js";
import type { CompressOptions } from "../../pkg/types.js";
import type { Trial, TrialSettings } from "../protocol.js";
import { marked, ready, weirWith } from "./core.js";
import { serverSettings } from "./library.js";

let current: Promise<ReturnType<typeof weirWith>> | undefined;

/** The server says how many entries these have, and not what they are. */
const WITHHELD = { secrets: "your own secrets and those of the environment", allow: "your allow-list" };

async function configured(config: Partial<Config>): Promise<ReturnType<typeof weirWith>> {
  const { runtime } = (await ready).engine;
  const fetchHint = runtime.call((core) => core.api.fetchHint(false, core.input("[]")));
  return weirWith(runtime, { ...config, fetchHint });
}

/** Asks the server again, and says what the trials that follow run with. */
export async function trialSettings(): Promise<TrialSettings> {
  const asked = serverSettings();
  current = asked.then(({ secrets, allow, prose, ...config } = {}) => configured(config));
  const settings = await asked;
  const leftOut = Object.entries({ ...WITHHELD, prose: "your prose service" }).filter(([name]) => settings?.[name]);
  return { areTheUsers: settings !== undefined, leftOut: leftOut.map(([, what]) => what) };
}

export async function tryIt(text: string, options: CompressOptions): Promise<Trial> {
  current ??= configured({});
  const { weir } = await current;
  const { compressed, ...result } = await weir.compress(text, options);
  // No text is long enough to be made smaller. The command may say that a bare value is a secret.
  const masked = await weir.compress(text, { command: options.command, minTokens: 2 ** 31 });
  const [original, received] = [await marked(masked.compressed), await marked(compressed, !result.lossless)];
  return { result, comparison: { title: "", firstLine: 1, original, received } };
}
