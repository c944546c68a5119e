import fs from "node:fs";
import { join } from "node:path";
import { agentOf } from "../../agents/api.js";
import { createWeir } from "../../entry/node.js";
import { fail, messageOf } from "../../errors.js";
import type { Weir } from "../../types.js";
import { print, warn } from "../io.js";
import { lines } from "../proxy/messages.js";
import { Progress } from "../replay/progress.js";
import { asText } from "../replay/report.js";
import { Tally } from "../replay/tally.js";
import { type Transcript, transcriptsIn } from "../replay/transcripts.js";
import { fetchHint, loadSettings } from "../settings.js";
import { AGENTS } from "../setup/agents/index.js";
import { userFolder } from "../setup/installation.js";

export async function replay(paths: string[], flags: { json?: boolean }): Promise<void> {
  const { settings, mistakes } = loadSettings();
  if (mistakes.length > 0) throw fail("invalid_settings", mistakes.join("\n"));
  // No store, no journal and no prose service: nothing is written, and nothing leaves the machine.
  const weir = await createWeir({ ...settings.config, fetchHint: fetchHint("agent"), prose: undefined, store: null });
  const own = AGENTS.flatMap((agent) => (agent.transcripts ? [join(userFolder(agent), agent.transcripts)] : []));
  const transcripts = transcriptsIn(paths.length > 0 ? paths : own.filter((folder) => fs.existsSync(folder)));
  const where = (paths.length > 0 ? paths : own).join(", ");
  if (transcripts.length === 0) throw fail("not_found", `there is no transcript (*.jsonl) in ${where}`);

  const [tally, progress] = [new Tally(), new Progress(transcripts)];
  for (const transcript of transcripts) {
    const problem = await play(weir, transcript, tally, progress).catch(messageOf);
    progress.endFile();
    if (problem) warn(`${transcript.path}: ${problem}`);
  }
  if (tally.transcripts === 0) throw fail("not_found", `no transcript in ${where} could be read`);
  print(flags.json ? `${JSON.stringify(tally.figures())}\n` : asText(tally.figures()));
}

/** Counts one file's calls, and says what is wrong with it. */
async function play(weir: Weir, { path }: Transcript, tally: Tally, progress: Progress): Promise<string | undefined> {
  const run = agentOf(weir).replay();
  let [rows, others, isText] = [0, 0, true];
  for await (const line of lines(fs.createReadStream(path, { highWaterMark: 1 << 20 }))) {
    progress.advance(line.length);
    if (rows === 0 && line.includes(0)) isText = false;
    const calls = line.length <= weir.limits.maxInputBytes ? run.line(line) : null;
    for (const call of calls ?? []) tally.add(call);
    if (calls) rows++;
    else if (line.some((byte) => byte > 0x20)) others++;
  }
  run.free();
  if (rows > 0) tally.endTranscript(others);
  else if (!isText) return "it is not UTF-8 text (it is binary, compressed or UTF-16)";
  else if (others > 0) return "it is not an agent's transcript, which has one JSON object on each line";
  return undefined;
}
