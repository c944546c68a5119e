// toolweir's mod: a module that Claude Code runs inside itself, where it can replace what no hook in the settings can.
import { version } from "../../generated/version.js";

/** The client loads a plugin from the folder of this name among the user's skills. */
export const MOD = "toolweir-mod";

export const NO_MOD = "attached files and errors are not masked";

/** The mod's files, by their paths in its folder. `hook` is the program and the arguments that answer an event. */
export function modFiles(hook: string[]): Record<string, string> {
  const description = "Has toolweir mask attached files and failing calls' errors.";
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  // The manifest last: the client may be watching the folder.
  return {
    "hooks/register.js": `// Written by "toolweir setup claude".\nconst HOOK = ${JSON.stringify(hook)};\n${MODULE}`,
    "hooks/hooks.json": json({ modules: ["./register.js"] }),
    ".claude-plugin/plugin.json": json({ name: MOD, version, description }),
  };
}

/** It only carries texts to the hook and back. Its events are read in `src/agent/claude/module.rs`. */
const MODULE = `
async function ask($, name, fields) {
  const event = { hook_event_name: name, session_id: await $.session.id(), cwd: await $.session.cwd(), ...fields };
  const { stdout } = await $.process.run(HOOK, { stdin: JSON.stringify(event) });
  return JSON.parse(stdout || "{}");
}

/** An error is masked even if its call cannot be found, with fewer hints. */
async function callOf($, id, agentId) {
  try {
    const messages = await $.session.messages({ agentId });
    return messages.flatMap((message) => message.toolUses ?? []).findLast((call) => call.tool_use_id === id);
  } catch {
    return undefined;
  }
}

async function masked($, block, agent_id) {
  if (block.type !== "tool_result" || !block.is_error) return block;
  const { tool: name, input } = (await callOf($, block.tool_use_id, agent_id)) ?? {};
  const content = [];
  for (const part of Array.isArray(block.content) ? block.content : [{ type: "text", text: block.content }]) {
    const reply = part.text ? await ask($, "ModFailure", { agent_id, tool_name: name, tool_input: input, text: part.text }) : {};
    content.push(reply.text === undefined ? part : { ...part, text: reply.text });
  }
  return { ...block, content: Array.isArray(block.content) ? content : content[0].text };
}

export function register(on) {
  on("prompt.submit", async ($, e, next) => {
    await ask($, "ModPrompt", {});
    return next(e);
  });

  // An organisation's policy keeps both this event and attachments from a user's mod, or neither.
  on("classic.UserPromptSubmit", async ($, e, next) => {
    await ask($, "ModPrompt", { attachments: true });
    return next(e);
  });

  on("prompt.mention", async ($, e, next) => {
    const tool_input = { file_path: e.path, offset: e.offset, limit: e.limit };
    const { deny, input, context } = await ask($, "ModMention", { tool_name: "Read", tool_input });
    if (deny) return { deny };
    if (!input) return next(e);
    const result = await next({ ...e, limit: input.limit });
    return result.deny === undefined ? { ...result, context: [...(result.context ?? []), context] } : result;
  });

  on("prompt.attachment", async ($, e, next) => {
    // These hold only the client's own words.
    if (["date", "model", "silent_turn_reminder"].includes(e.type)) return next(e);
    const { text } = await ask($, "ModAttachment", { agent_id: e.agentId, type: e.type, text: e.text });
    return next(text === undefined ? e : { ...e, text });
  });

  // Each event that reaches a mod costs the client milliseconds, so the client itself picks the errors.
  on("session.append", { door: "tool-result", message: { content: { is_error: true } } }, async ($, e, next) => {
    const content = [];
    for (const block of e.message.content) content.push(await masked($, block, e.agentId));
    const isSame = JSON.stringify(content) === JSON.stringify(e.message.content);
    return next(isSame ? e : { ...e, message: { ...e.message, content } });
  });

  // The client watches an edited file until it is read again. This read is made only if it needs no approval, and
  // counts only for the main agent.
  on("tool.call", { tool: ["Edit", "Write"] }, async ($, e, next) => {
    const result = await next(e);
    if (e.agentId !== undefined || result.deny !== undefined || result.isError) return result;
    const input = { file_path: e.file_path, limit: 1 };
    const { deny } = await ask($, "ModEdit", { tool_input: input });
    if (deny && (await $.tool.check({ tool: "Read", input })).decision === "allow") {
      await $.tool.call({ tool: "Read", ...input });
    }
    return result;
  });
}
`;
