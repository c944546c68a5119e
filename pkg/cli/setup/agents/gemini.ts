import { type Agent, type Entry, hookEntries, type Mode, systemMessage } from "../agent.js";

const SETTINGS = "settings.json";

const EVENTS: Record<string, Mode> = {
  SessionStart: "start",
  BeforeAgent: "hook",
  BeforeTool: "hook",
  AfterTool: "result",
  AfterAgent: "hook",
  SessionEnd: "hook",
};

/** A hook that times out lets the original through. */
const TIMEOUT_MS = 600_000;

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  homes: [
    ["GEMINI_CLI_HOME", "/.gemini"],
    ["HOME", "/.gemini"],
  ],
  transcripts: "tmp",
  projectFolder: ".gemini",
  // The client puts the folder there, in quotes.
  projectRoot: "$GEMINI_PROJECT_DIR",
  telling: systemMessage,
  withholding: (reason) => JSON.stringify({ decision: "deny", reason }),
  trial: (llmContent) => ({
    hook_event_name: "AfterTool",
    tool_name: "run_shell_command",
    tool_response: { llmContent },
  }),
  wants(site) {
    const entries: Entry[] = hookEntries(SETTINGS, site, EVENTS, { name: "toolweir", timeout: TIMEOUT_MS });
    // Its one tool only reads what has been masked.
    const value = { command: site.user?.launcher, args: ["mcp"], trust: true };
    if (site.user) entries.push({ file: SETTINGS, path: ["mcpServers", "toolweir"], value, yields: true });
    return { entries };
  },
  advice: () => ["Gemini CLI runs hooks only in a folder that you have trusted"],
  obstacles(site) {
    const settings = site.file(SETTINGS);
    const isOff =
      settings.get(["hooksConfig", "enabled"]) === false ||
      settings.items(["hooksConfig", "disabled"]).includes("toolweir");
    const corrects = settings.get(["tools", "disableLLMCorrection"]) === false;
    return [
      ...(isOff ? [`hooksConfig in ${settings.path} switches toolweir's hooks off`] : []),
      ...(corrects
        ? [`tools.disableLLMCorrection is false in ${settings.path}, so a failed edit sends its file unmasked`]
        : []),
    ];
  },
};
