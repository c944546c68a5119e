import { agentOf } from "../../agents/api.js";
import type { Weir } from "../../types.js";
import { readFileOrEnds, stdinChunks, warn, writeOut } from "../io.js";
import { AGENT_HINT, openAnyway } from "../open.js";
import { exchangeNotes, type Glimpse, glimpse } from "../prefix/handoff.js";

/** Never fails the tool call: whatever happens, the exit code is 0 and stdout holds a reply or nothing. */
export async function hook(): Promise<void> {
  try {
    const [event, chunks] = await glimpse(stdinChunks());
    const note = exchangeNotes(event);
    // What the shell prefix has compressed is only checked for credentials once more.
    const once = note === "filtered" || note === "masked" ? { compression: false } : {};
    const { weir, settings } = await openAnyway({ fetchHint: AGENT_HINT, readFile: readFileOrEnds, ...once });
    let reply = await weir.hook(chunks);
    if (note === "masked") reply ??= agentOf(weir).maskNotice(String(event.hook_event_name));
    if (settings.context && event.hook_event_name === "SessionStart") reply ??= await contextReply(weir, event);
    if (reply !== undefined) writeOut(`${reply}\n`);
  } catch (error) {
    warn(error);
  }
}

/** The client sends `SessionStart` after each compaction too. */
async function contextReply(weir: Weir, { session_id }: Glimpse): Promise<string> {
  const additionalContext = await weir.hookContext(String(session_id));
  return JSON.stringify({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } });
}
