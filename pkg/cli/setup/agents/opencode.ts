import type { Agent } from "../agent.js";
import { PLUGIN_REPLIES, preamble } from "./plugin.js";

const PLUGIN = `
const EDITORS = ["edit", "write", "apply_patch"];

export const Toolweir = async ({ client, directory: cwd }) => {
  const [places, running, written, answers] = [new Map(), new Map(), new Map(), new Map()];
  const { aside, failed: isMissing } = await ask("ready");
  if (aside) return {};

  async function send(mode, id, event) {
    const reply = await ask(mode, { cwd, ...event }, cwd);
    keepNote(id, reply.note);
    if (reply.notice && process.argv.includes("run")) console.error(reply.notice);
    else if (reply.notice) client.tui.showToast({ body: { message: reply.notice, variant: "warning", duration: 20000 } }).catch(() => {});
    return reply;
  }

  /** A subagent has a session of its own, which counts as a part of its parent's. */
  async function placeOf(id) {
    const { parentID, agent } = (await client.session.get({ path: { id } }).catch(() => ({}))).data ?? {};
    if (parentID) return { session: (await place(parentID)).session, subagent: id, kind: agent };
    await send("start", id, { hook: "start", session: id });
    return { session: id };
  }
  const place = (id) => places.get(id) ?? places.set(id, placeOf(id)).get(id);
  const hand = async (id, hook, event, mode = "hook") => send(mode, id, { hook, ...(await place(id)), ...event });
  const maskText = (id, text, source) => masked(text, () => hand(id, "text", { text, ...source }, "result"));

  /** The client stores the arguments that a tool has run with, so the model's own are put back on their way to it. */
  async function restoreInput({ sessionID: id, callID, tool, state }) {
    const input = written.get(id + callID) ?? state.metadata?.toolweir?.input;
    if (input) state.input = input;
    if (input || state.status !== "error" || !EDITORS.includes(tool)) return;
    for (const [key, text] of Object.entries(state.input)) {
      if (typeof text === "string") state.input[key] = await maskText(id, text, { path: state.input.filePath });
    }
  }

  /** Errors, interrupted calls and the user's own commands have passed no other hook. */
  async function maskPart({ sessionID: id, callID, state }) {
    const input = running.get(id + callID);
    running.delete(id + callID);
    if (state.status === "error" && input) {
      const reply = await hand(id, "error", { input, text: state.error }, "result");
      if (!reply.failed) known.set(state.error, reply);
    }
    const source = { command: state.input?.command, path: state.input?.filePath };
    if (state.error) state.error = await maskText(id, state.error, source);
    if (state.output) state.output = await maskText(id, state.output, source);
    if (state.metadata?.interrupted) state.metadata.output &&= await maskText(id, state.metadata.output, source);
  }

  return {
    async config(config) {
      if (!isMissing) (config.mcp ??= {}).toolweir ??= { type: "local", command: ["/bin/sh", LAUNCHER, "mcp"] };
    },
    async "chat.message"({ sessionID: id }, { parts }) {
      const texts = parts.filter(({ type }) => type === "text");
      const text = texts.filter((part) => !part.synthetic).map((part) => part.text).join("\\n");
      if (!(await place(id)).subagent) await hand(id, "prompt", { text });
      for (const part of texts.filter(({ synthetic }) => synthetic)) {
        part.text = await maskText(id, part.text, { path: /^<path>(.*)<\\/path>/.exec(part.text)?.[1] });
      }
    },
    async "tool.execute.before"(input, output) {
      const [key, own] = [input.sessionID + input.callID, { ...output.args }];
      running.set(key, { ...input, args: own });
      if (EDITORS.includes(input.tool)) written.set(key, own);
      const { deny, args } = await hand(input.sessionID, "before", { input, output });
      if (deny) throw new Error(deny);
      running.get(key).isRewritten = args !== undefined;
      Object.assign(output.args, args);
    },
    async "tool.execute.after"(given, output) {
      if (!output) return;
      const key = given.sessionID + given.callID;
      const input = running.get(key) ?? given;
      const reply = await hand(input.sessionID, "after", { input, output: { ...output, attachments: [] } }, "result");
      const shown = output.content ? "content" : "output";
      output[shown] = resultOf(input.sessionID, reply, output[shown]);
      output.metadata = { ...output.metadata, toolweir: input.isRewritten ? { input: input.args } : {} };
      running.delete(key);
      if (!input.isRewritten) written.delete(key);
    },
    async "experimental.chat.messages.transform"(_, { messages }) {
      for (const part of messages.flatMap(({ parts }) => parts).filter(({ type }) => type === "tool")) {
        await restoreInput(part);
        if (!part.state.metadata?.toolweir && /error|completed/.test(part.state.status)) await maskPart(part);
      }
    },
    async "experimental.chat.system.transform"({ sessionID: id }, { system }) {
      for (const [at, text] of id ? system.entries() : []) system[at] = await maskText(id, text);
    },
    async "experimental.session.compacting"({ sessionID: id }) {
      await hand(id, "start");
    },
    async "experimental.text.complete"({ sessionID: id }, { text }) {
      answers.set(id, text);
    },
    async event({ event: { type, properties } }) {
      const id = properties?.sessionID;
      if (type === "message.removed" && places.has(id)) await hand(id, "removed");
      if (type === "session.idle" && places.has(id)) await hand(id, "idle", { text: answers.get(id) });
    },
  };
};
`;

export const opencode: Agent = {
  name: "opencode",
  title: "OpenCode",
  homes: [
    ["XDG_CONFIG_HOME", "/opencode"],
    ["HOME", "/.config/opencode"],
  ],
  projectFolder: ".opencode",
  ...PLUGIN_REPLIES,
  trial: (output) => ({ hook: "after", input: { tool: "bash" }, output: { output } }),
  wants: (site) => ({
    files: { "plugins/toolweir.js": { text: preamble("opencode", site) + PLUGIN, what: "the plugin" } },
  }),
  obstacles: () => (/^(1|true)$/i.test(process.env.OPENCODE_PURE ?? "") ? ["OPENCODE_PURE switches plugins off"] : []),
};
