import { readFileOrEnds, stdinChunks, warn, writeOut } from "../io.js";
import { AGENT_HINT, openAnyway } from "../open.js";

/** Never fails the tool call: whatever happens, the exit code is 0 and stdout holds a reply or nothing. */
export async function hook(): Promise<void> {
  try {
    const { weir, settings, notice } = await openAnyway({ fetchHint: AGENT_HINT, readFile: readFileOrEnds });
    const reply = await weir.hook(stdinChunks(), { context: settings.context, notices: notice ? [notice] : [] });
    if (reply !== undefined) writeOut(`${reply}\n`);
  } catch (error) {
    warn(error);
  }
}
