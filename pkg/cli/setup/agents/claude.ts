// Claude Code in a project. The user's own setup has much more to do, and is in `../../claude`.
import { EVENTS } from "../../claude/install.js";
import { type Agent, hookEntries, type Mode, systemMessage } from "../agent.js";

export const claude: Agent = {
  name: "claude",
  title: "Claude Code",
  homes: [
    ["CLAUDE_CONFIG_DIR", ""],
    ["HOME", "/.claude"],
  ],
  transcripts: "projects",
  projectFolder: ".claude",
  projectRoot: '"$CLAUDE_PROJECT_DIR"',
  lackInProject: "the output of failing commands and the files that the client attaches are not masked",
  telling: systemMessage,
  // A replacement has to have its result's shape, so all that is left is to end the turn before it is sent.
  withholding: (stopReason) => JSON.stringify({ continue: false, stopReason }),
  trial: (stdout) => ({ hook_event_name: "PostToolUse", tool_name: "Bash", tool_response: { stdout, stderr: "" } }),
  wants(site) {
    const modes: Record<string, Mode> = { SessionStart: "start", PostToolUse: "result" };
    const events = Object.fromEntries(Object.keys(EVENTS).map((event) => [event, modes[event] ?? "hook"]));
    return { entries: hookEntries("settings.json", site, events) };
  },
};
