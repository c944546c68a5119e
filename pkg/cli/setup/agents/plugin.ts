// What the plugins for OpenCode and pi share. They decide nothing: see `src/agent/plugin.rs`.
import type { Agent, Site } from "../agent.js";
import { WITHHELD } from "../launcher.js";

export const PLUGIN_REPLIES: Pick<Agent, "telling" | "withholding"> = {
  telling: (notice) => JSON.stringify({ notice }),
  withholding: () => JSON.stringify({ failed: true }),
};

/** The start of a plugin, one folder below the agent's. */
export function preamble(agent: string, { user }: Site): string {
  const launcher = user ? JSON.stringify(user.launcher) : 'fileURLToPath(new URL("../toolweir/run", import.meta.url))';
  return `// Hands each event to toolweir, and does what it answers. Written by "toolweir setup ${agent}".
import { execFile } from "node:child_process";
${user ? "" : 'import { fileURLToPath } from "node:url";\n'}
const LAUNCHER = ${launcher};
const WITHHELD = ${JSON.stringify(WITHHELD)};

/** The answer to an event, or { failed: true }. */
async function ask(mode, event, cwd) {
  try {
    const answer = await new Promise((resolve, reject) => {
      const options = { cwd, maxBuffer: 2 ** 30 };
      const child = execFile("/bin/sh", [LAUNCHER, mode], options, (error, out) => (error ? reject(error) : resolve(out)));
      child.stdin.on("error", () => {}).end(event && \`\${JSON.stringify(event)}\\n\`);
    });
    return JSON.parse(answer || "{}");
  } catch {
    return { failed: true };
  }
}

/** What a model is still to be told, by its conversation. It goes with the next result. */
const notes = new Map();
const keepNote = (id, note) => note && notes.set(id, [...(notes.get(id) ?? []), note]);

/** The result that the model gets, a text or a list of blocks. */
function resultOf(id, reply, original) {
  const result = reply.failed ? WITHHELD : (reply.output ?? original);
  const note = notes.get(id)?.join("\\n");
  notes.delete(id);
  if (!Array.isArray(original)) return note ? \`\${result}\\n\\n\${note}\` : result;
  const blocks = (part) => (typeof part === "string" ? [{ type: "text", text: part }] : (part ?? []));
  return [...blocks(result), ...blocks(note)];
}

/** A text that goes out with every request is masked once, so that it stays the same. */
const known = new Map();
async function masked(text, work) {
  if (!text) return text;
  if (!known.has(text)) known.set(text, work());
  const reply = await known.get(text);
  if (reply.failed) known.delete(text);
  return reply.failed ? WITHHELD : (reply.output ?? text);
}
`;
}
