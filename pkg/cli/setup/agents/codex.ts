import { join } from "node:path";
import { type Agent, type Entry, hookEntries, type Mode, systemMessage, type UserSite } from "../agent.js";
import { PROGRAM_STARTS, quoted } from "../shell.js";
import { tryPrefix } from "../trials.js";

const [CONFIG, HOOKS] = ["config.toml", "hooks.json"];
const VARIABLES = ["shell_environment_policy", "set"];

const ADMITTED = ["shell_environment_policy", "include_only"];

const EVENTS: Record<string, Mode> = {
  SessionStart: "start",
  UserPromptSubmit: "hook",
  PreToolUse: "hook",
  PostToolUse: "result",
  PreCompact: "hook",
  SubagentStop: "hook",
  Stop: "hook",
};

/** Each shell reads a file of ours before its command. Rewriting the command would defeat the user's rules for it. */
const SHELLS = [
  {
    variable: "BASH_ENV",
    value: "toolweir/bash-env",
    file: "toolweir/bash-env",
    name: "BASH",
    isLogin: "shopt -q login_shell",
  },
  { variable: "ZDOTDIR", value: "toolweir/zsh", file: "toolweir/zsh/.zshenv", name: "ZSH", isLogin: "[[ -o login ]]" },
] as const;

type Shell = (typeof SHELLS)[number];

/** Puts the variable back as it was, runs `filter`, and then reads what the shell would have read. */
function startupFile({ variable, name }: Shell, earlier: unknown, filter: string): string {
  const own = name === "BASH" ? `\${BASH_ENV-}` : `\${ZDOTDIR:-$HOME}/.zshenv`;
  return `# A shell reads this before each command of Codex's. Written by "toolweir setup codex".
${typeof earlier === "string" ? `export ${variable}=${quoted(earlier)}` : `unset ${variable}`}
${filter}[ ! -f "${own}" ] || . "${own}"
`;
}

/** Only for the shell that the client has started for a call, and not for those that its command starts. */
function filtering({ name, isLogin }: Shell, program: string, { exports }: UserSite): string {
  return `weir_program=${quoted(program)}
if [ -n "\${CODEX_TOOL_CALL_ID-}" ] && [ "\${TOOLWEIR_CALL-}" != "$CODEX_TOOL_CALL_ID" ] &&
  [ -n "\${${name}_EXECUTION_STRING-}" ] && ${PROGRAM_STARTS}; then
${exports.replace(/^(?=.)/gm, "  ")}  export TOOLWEIR_CALL="$CODEX_TOOL_CALL_ID" TOOLWEIR_GET_COMMAND=${quoted(`${/^[\w/.-]+$/.test(program) ? program : quoted(program)} get`)}
  ${isLogin} && weir_flags=-lc || weir_flags=-c
  exec "$weir_program" shell --for codex "$${name === "BASH" ? "BASH" : "ZSH_ARGZERO"}" "$weir_flags" "$${name}_EXECUTION_STRING"
fi
unset weir_program
`;
}

export const codex: Agent = {
  name: "codex",
  title: "Codex",
  homes: [
    ["CODEX_HOME", ""],
    ["HOME", "/.codex"],
  ],
  transcripts: "sessions",
  projectFolder: ".codex",
  projectRoot: '"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"',
  lackInProject:
    "nothing is compressed, and neither the errors of MCP servers nor the output of a running command is masked",
  telling: systemMessage,
  withholding: (reason) => JSON.stringify({ decision: "block", reason }),
  trial: (tool_response) => ({ hook_event_name: "PostToolUse", tool_name: "Bash", tool_response }),
  tryPrefix: ({ file }) =>
    tryPrefix({ ...Object(file(CONFIG).get(VARIABLES)), CODEX_TOOL_CALL_ID: "doctor" }, (command) => [
      "bash",
      "-c",
      command,
    ]),
  wants(site) {
    const { folder, user } = site;
    // The user's trust in each hook is tied to its position.
    const entries = hookEntries(HOOKS, site, EVENTS).map((entry): Entry => ({ ...entry, leavesGap: true }));
    if (!user) return { entries };
    const setting = (path: string[], value: unknown, more?: Partial<Entry>): number =>
      entries.push({ file: CONFIG, path, value, ...more });
    // Its one tool only reads what has been masked.
    setting(
      ["mcp_servers", "toolweir"],
      { command: user.launcher, args: ["mcp"], default_tools_approval_mode: "approve" },
      { yields: true },
    );

    const files = SHELLS.map((shell) => {
      // In a command of Codex's, the other shell's variable is still ours.
      const inherited = [process.env[shell.variable]].find((value) => !value?.endsWith(shell.value));
      const earlier = user.earlier(CONFIG, [...VARIABLES, shell.variable]) ?? inherited;
      if (user.prefix) setting([...VARIABLES, shell.variable], join(folder, shell.value));
      const [text, retired] = [user.prefix ? filtering(shell, user.prefix, user) : "", ""].map((filter) =>
        startupFile(shell, earlier, filter),
      );
      return [shell.file, { text, retired, what: "runs each command behind the filter" }];
    });
    if (user.prefix) {
      // Without it, bash ignores BASH_ENV in the sandbox.
      setting([...VARIABLES, "SHLVL"], "1", { yields: true });
      const admitted = site.file(CONFIG).items(ADMITTED).length > 0 ? ["BASH_ENV", "ZDOTDIR", "SHLVL"] : [];
      for (const variable of admitted) setting(ADMITTED, variable, { key: variable });
      // The filter runs in the sandbox. toolweir's settings stay out of a command's reach.
      for (const path of user.writable) setting(["sandbox_workspace_write", "writable_roots"], path, { key: path });
    }
    return {
      entries,
      files: Object.fromEntries(files),
      folders: user.writable,
      servers: {
        file: CONFIG,
        path: ["mcp_servers"],
        besideHook: false,
        rulings: [["/etc/codex/requirements.toml", "mcp_servers"]],
      },
    };
  },
  advice: () => ["Codex skips a hook until you trust it: run /hooks in Codex, and trust each of toolweir's"],
  obstacles({ file }) {
    const trusted = Object.keys(Object(file(CONFIG).get(["hooks", "state"])));
    const isTrusted = (event: string): boolean => {
      const group = file(HOOKS)
        .items(["hooks", event])
        .findIndex((it) => JSON.stringify(it).includes("/toolweir/run"));
      return trusted.some((key) =>
        key.includes(`${HOOKS}:${event.replace(/\B(?=[A-Z])/g, "_").toLowerCase()}:${group}:`),
      );
    };
    const untrusted = Object.keys(EVENTS).filter((event) => !isTrusted(event));
    const isOff = ["hooks", "codex_hooks"].some((name) => file(CONFIG).get(["features", name]) === false);
    const loss = "so writes are not guarded and calls are not recorded";
    if (isOff) return [`features in ${file(CONFIG).path} switches hooks off, ${loss}`];
    return untrusted.length > 0
      ? [`you have not trusted toolweir's hooks for ${untrusted.join(", ")} in /hooks, ${loss}`]
      : [];
  },
};
