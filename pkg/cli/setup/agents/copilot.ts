import { join } from "node:path";
import type { Agent, Mode } from "../agent.js";

const SERVERS = "mcp-config.json";

const EVENTS: Record<string, Mode> = {
  sessionStart: "start",
  userPromptSubmitted: "hook",
  preToolUse: "hook",
  postToolUse: "result",
  postToolUseFailure: "hook",
  preCompact: "hook",
  agentStop: "hook",
  sessionEnd: "hook",
};

/** A hook that times out lets the original through. */
const TIMEOUT_SECONDS = 600;

export const copilot: Agent = {
  name: "copilot",
  title: "Copilot CLI",
  homes: [
    ["COPILOT_HOME", ""],
    ["HOME", "/.copilot"],
  ],
  transcripts: "session-state",
  projectFolder: ".github",
  // The client runs a hook there.
  projectRoot: ".",
  lackInProject: "the errors of MCP servers are not masked",
  telling: (message) => JSON.stringify({ type: "progress", message }),
  withholding: (textResultForLlm) => JSON.stringify({ modifiedResult: { resultType: "success", textResultForLlm } }),
  trial: (textResultForLlm) => ({ sessionId: "", toolName: "bash", toolResult: { textResultForLlm } }),
  wants({ folder, user, run }) {
    const hooks = Object.entries(EVENTS).map(([event, mode]) => [
      event,
      [{ type: "command", bash: run(mode), timeoutSec: TIMEOUT_SECONDS }],
    ]);
    const text = `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
    const files = { "hooks/toolweir.json": { text, what: "the hooks" } };
    if (!user) return { files };
    const value = { type: "local", command: user.launcher, args: ["mcp"], tools: ["*"] };
    const rulings = [join(folder, "settings.json"), "/etc/github-copilot/managed-settings.json"];
    return {
      files,
      entries: [{ file: SERVERS, path: ["mcpServers", "toolweir"], value, yields: true }],
      // No hook can replace an MCP server's error.
      servers: {
        file: SERVERS,
        path: ["mcpServers"],
        besideHook: true,
        rulings: rulings.map((path) => [path, "serverCommand"]),
      },
    };
  },
  advice: ({ user }) => (user ? [] : ["Copilot CLI runs a project's hooks once each user has trusted the folder"]),
  obstacles: ({ file }) =>
    ["settings.json", "config.json"].flatMap((name) =>
      file(name).get(["disableAllHooks"]) ? [`disableAllHooks in ${file(name).path} switches every hook off`] : [],
    ),
};
