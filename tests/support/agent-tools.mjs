// How a scripted model calls each agent's tools, and where each agent lists its MCP servers.
/**
 * @typedef {{ name: string, input: unknown, [more: string]: unknown }} Call
 * @typedef {{ command: string, args: string[] }} Server
 * @typedef {object} Tools
 * @property {(command: string) => Call} run
 * @property {(path: string) => Call} read
 * @property {(path: string, old: string, text: string) => Call} edit
 * @property {(path: string, text: string) => Call} create
 * @property {(tool: string, input?: object) => Call} mcp A tool of the server `demo`.
 * @property {(input: object) => Call} get
 * @property {(calls: Call[]) => Call[]} [delegate] Runs them in a subagent.
 * @property {(server: Server) => Record<string, string | object>} withServer The files that add it as `demo`.
 */

const prompt = "Look at the notes.";

/** @type {(name: string, input: unknown) => Call} */
const call = (name, input) => ({ name, input });

/** @type {(tool: string, input: unknown, part?: string) => Call} */
const script = (tool, input, part = "") => call("exec", `text((await tools.${tool}(${JSON.stringify(input)}))${part})`);

/** @type {(sign: string, text: string) => string} */
const signed = (sign, text) => text.trimEnd().replace(/^/gm, sign);

/** @type {(body: string) => Call} */
const patch = (body) => script("apply_patch", `*** Begin Patch\n${body}\n*** End Patch\n`);

/** @type {Record<import("./agents.mjs").Name, Tools>} */
export const TOOLS = {
  opencode: {
    run: (command) => call("bash", { command }),
    read: (filePath) => call("read", { filePath }),
    edit: (filePath, oldString, newString) => call("edit", { filePath, oldString, newString }),
    create: (filePath, content) => call("write", { filePath, content }),
    mcp: (tool, input = {}) => call(`demo_${tool}`, input),
    get: (input) => call("toolweir_toolweir_get", input),
    delegate: (calls) => [
      { ...call("task", { description: "Notes", subagent_type: "general", prompt }), subagent: { prompt, calls } },
    ],
    withServer: ({ command, args }) => ({
      ".config/opencode/opencode.json": { mcp: { demo: { type: "local", command: [command, ...args] } } },
    }),
  },
  pi: {
    run: (command) => call("bash", { command }),
    read: (path) => call("read", { path }),
    edit: (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] }),
    create: (path, content) => call("write", { path, content }),
    mcp: (tool, input = {}) => call(`mcp__demo__${tool}`, input),
    get: (input) => call("toolweir_get", input),
    withServer: (server) => ({ ".pi/agent/mcp.json": { mcpServers: { demo: { ...server, exposure: "direct" } } } }),
  },
  gemini: {
    run: (command) => call("run_shell_command", { command }),
    read: (file_path) => call("read_file", { file_path }),
    edit: (file_path, old_string, new_string) =>
      call("replace", { file_path, instruction: "Change it.", old_string, new_string }),
    create: (file_path, content) => call("write_file", { file_path, content }),
    mcp: (tool, input = {}) => call(`mcp_demo_${tool}`, input),
    get: (input) => call("mcp_toolweir_toolweir_get", input),
    delegate(calls) {
      const end = { ...call("complete_task", { result: { response: "Done." } }), unanswered: true };
      return [
        { ...call("invoke_agent", { agent_name: "generalist", prompt }), subagent: { prompt, calls: [...calls, end] } },
      ];
    },
    withServer: (server) => ({ ".gemini/settings.json": { mcpServers: { demo: { ...server, trust: true } } } }),
  },
  copilot: {
    run: (command) => call("bash", { command, description: "Run it" }),
    read: (path) => call("view", { path }),
    edit: (path, old_str, new_str) => call("edit", { path, old_str, new_str }),
    create: (path, file_text) => call("create", { path, file_text }),
    mcp: (tool, input = {}) => call(`demo-${tool}`, input),
    get: (input) => call("toolweir-toolweir_get", input),
    delegate(calls) {
      const input = { description: "Notes", name: "notes", agent_type: "general-purpose", mode: "sync", prompt };
      return [{ ...call("task", input), subagent: { prompt, calls } }];
    },
    withServer: (server) => ({
      ".copilot/mcp-config.json": { mcpServers: { demo: { type: "local", ...server, tools: ["*"] } } },
    }),
  },
  codex: {
    run: (cmd) => script("exec_command", { cmd }, ".output"),
    read: (path) => script("exec_command", { cmd: `cat ${path}` }, ".output"),
    edit: (path, old, text) => patch(`*** Update File: ${path}\n@@\n${signed("-", old)}\n${signed("+", text)}`),
    create: (path, text) => patch(`*** Add File: ${path}\n${signed("+", text)}`),
    mcp: (tool, input = {}) => script(`mcp__demo__${tool}`, input),
    get: (input) => script("mcp__toolweir__toolweir_get", input),
    delegate: (calls) => [
      {
        ...call("spawn_agent", { task_name: "notes", fork_turns: "none", message: prompt }),
        namespace: "collaboration",
        subagent: { prompt, calls },
      },
      { ...call("wait_agent", { timeout_ms: 60_000 }), namespace: "collaboration" },
    ],
    // The scratch home is under /tmp, which the sandbox would otherwise open to every command.
    withServer: ({ command, args }) => ({
      ".codex/config.toml": `[sandbox_workspace_write]
exclude_slash_tmp = true

[mcp_servers.demo]
command = ${JSON.stringify(command)}
args = ${JSON.stringify(args)}
default_tools_approval_mode = "approve"
`,
    }),
  },
};
