import { getToolDefinition } from "../../settings.js";
import type { Agent } from "../agent.js";
import { PLUGIN_REPLIES, preamble } from "./plugin.js";

const extension = (): string => `
const { name, description, inputSchema } = ${getToolDefinition()};

export default async function (pi) {
  const { aside, failed: isMissing } = await ask("ready");
  if (aside) return;

  async function hand(event, ctx, mode = "hook") {
    const session = ctx.sessionManager.getSessionId();
    const reply = await ask(mode, { ...event, session, cwd: ctx.cwd }, ctx.cwd);
    keepNote(session, reply.note);
    if (reply.notice && ctx.hasUI) ctx.ui.notify(reply.notice, "warning");
    else if (reply.notice) console.error(reply.notice);
    return reply;
  }
  const maskText = (ctx, text, source) => masked(text, () => hand({ type: "text", text, ...source }, ctx, "result"));

  /** The output of the user's own commands passes no other hook. */
  async function maskCommands(ctx, messages = []) {
    for (const [at, message] of messages.entries()) {
      if (message.role !== "bashExecution" || message.excludeFromContext) continue;
      messages[at] = { ...message, output: await maskText(ctx, message.output, { command: message.command }) };
    }
    return messages;
  }

  pi.on("session_start", async ({ type }, ctx) => void (await hand({ type }, ctx, "start")));
  for (const type of ["session_compact", "session_tree", "session_shutdown"]) {
    pi.on(type, async (_, ctx) => void (await hand({ type }, ctx)));
  }
  pi.on("input", async ({ type, text }, ctx) => {
    const reply = text.includes("<file name=") ? await hand({ type, text }, ctx, "result") : {};
    if (reply.failed || reply.output) return { action: "transform", text: reply.output ?? WITHHELD };
  });
  pi.on("before_agent_start", async ({ type, prompt, systemPromptOptions }, ctx) => {
    await hand({ type, prompt }, ctx);
    const files = systemPromptOptions.contextFiles;
    for (const [at, file] of files.entries()) files[at] = { ...file, content: await maskText(ctx, file.content, { path: file.path }) };
  });
  pi.on("context", async ({ messages }, ctx) => ({ messages: await maskCommands(ctx, messages) }));
  pi.on("session_before_compact", async ({ preparation }, ctx) => {
    for (const list of [preparation.messagesToSummarize, preparation.turnPrefixMessages]) await maskCommands(ctx, list);
  });
  pi.on("tool_call", async (event, ctx) => {
    const { deny, args } = await hand(event, ctx);
    if (deny) return { block: true, reason: deny };
    Object.assign(event.input, args);
  });
  pi.on("tool_result", async (event, ctx) => {
    const details = { fullOutputPath: event.details?.fullOutputPath };
    const reply = await hand({ ...event, details, structuredContent: undefined }, ctx, "result");
    if (!event.parentToolCallId) return { content: resultOf(ctx.sessionManager.getSessionId(), reply, event.content) };
  });
  pi.on("agent_end", async ({ type, messages }, ctx) => void (await hand({ type, content: messages.at(-1)?.content }, ctx)));

  if (isMissing) return;
  pi.registerTool({
    name,
    label: name,
    description,
    parameters: inputSchema,
    async execute(id, input, _signal, _onUpdate, ctx) {
      const { result } = await ask("mcp", { id, method: "tools/call", params: { name, arguments: input } }, ctx.cwd);
      if (!result || result.isError) throw new Error(result?.content[0].text ?? "toolweir did not answer.");
      return { content: result.content, details: {} };
    },
  });
}
`;

export const pi: Agent = {
  name: "pi",
  title: "pi",
  homes: [
    ["PI_CODING_AGENT_DIR", ""],
    ["HOME", "/.pi/agent"],
  ],
  transcripts: "sessions",
  projectFolder: ".pi",
  ...PLUGIN_REPLIES,
  trial: (text) => ({ type: "tool_result", toolName: "bash", content: [{ type: "text", text }] }),
  wants: (site) => ({
    files: { "extensions/toolweir.js": { text: preamble("pi", site) + extension(), what: "the extension" } },
  }),
  advice: ({ user }) => (user ? [] : ["pi loads a project's extension once each user has trusted the project"]),
};
