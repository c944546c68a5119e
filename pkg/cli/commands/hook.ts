import { readFileOrEnds, warn } from "../io.js";
import { fetchHint, openAnyway } from "../open.js";

/** Never fails the tool call: whatever happens, the exit code is 0 and stdout holds a reply or nothing. */
export async function hook(): Promise<void> {
  try {
    const { weir, settings, notice } = await openAnyway({ fetchHint: fetchHint("agent"), readFile: readFileOrEnds });
    const reply = await weir.hook(process.stdin, { context: settings.context, notices: notice ? [notice] : [] });
    if (reply !== undefined) process.stdout.on("error", () => {}).write(`${reply}\n`);
  } catch (error) {
    warn(error);
  }
}
