// The hook's side of the notes.
import { leaveNote, sweepNotes, takeNote } from "./notes.js";

/** The fields of a hook event that concern the CLI itself. Any of them may be missing, or of another type. */
export interface Glimpse {
  hook_event_name?: unknown;
  session_id?: unknown;
  tool_name?: unknown;
  tool_input?: { command?: unknown; run_in_background?: unknown } | null;
  tool_response?: { backgroundTaskId?: unknown } | null;
}

/** An event about a command or a session is far smaller than this. */
const GLIMPSE_BYTES = 1 << 20;

/** Reads a small event ahead, and gives all its chunks back. */
export async function glimpse(chunks: AsyncGenerator<Uint8Array>): Promise<[Glimpse, AsyncIterable<Uint8Array>]> {
  const read: Uint8Array[] = [];
  let size = 0;
  while (size <= GLIMPSE_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    read.push(next.value);
    size += next.value.length;
  }
  async function* all(): AsyncGenerator<Uint8Array> {
    yield* read.splice(0);
    yield* chunks;
  }
  try {
    return [(size <= GLIMPSE_BYTES && JSON.parse(Buffer.concat(read).toString().trim())) || {}, all()];
  } catch {
    return [{}, all()];
  }
}

/** Tells the prefix what only a hook can see, and gives the prefix's note about a command that has ended. */
export function exchangeNotes(event: Glimpse): string | undefined {
  const { hook_event_name: name, tool_name: tool, tool_input: input } = event;
  if (name === "SessionStart") sweepNotes();
  if (typeof input?.command !== "string" || (tool !== "Bash" && tool !== "Monitor")) return undefined;
  const isBackground = tool === "Monitor" || input.run_in_background === true;
  if (name === "PreToolUse") {
    if (isBackground) leaveNote(input.command, "background");
    else takeNote(input.command);
  } else if (!isBackground) {
    // A command that outlasts its timeout is moved to the background, and the prefix gets no sign of that.
    if (!event.tool_response?.backgroundTaskId) return takeNote(input.command);
    leaveNote(input.command, "background");
  }
  return undefined;
}
