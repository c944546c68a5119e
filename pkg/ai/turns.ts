// Tells the core of a conversation's requests and answers. If that fails, the request goes on without.
import { agentOf } from "../agents/api.js";
import type { CompressOptions, Weir } from "../types.js";
import { givenOf } from "./result.js";
import type { Message, Part, ToolPart } from "./shapes.js";

interface Request {
  /** The messages as they came, and as they go. */
  given: Message[];
  prompt: Message[];
  maskMessages: boolean;
  context: boolean;
}

const partsOf = ({ content }: Message): Part[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

/** The request's prompt, with the `<context>` block in its place. */
export async function requested(weir: Weir, request: Request, { session, cwd }: CompressOptions): Promise<Message[]> {
  const [{ given, prompt, maskMessages, context }, { converse, digest }] = [request, agentOf(weir)];
  const parts = prompt.filter(({ role }) => role === "tool").flatMap(partsOf) as ToolPart[];
  const results = parts
    .filter(({ output }) => output)
    .map((part) => `${part.toolCallId} ${digest(givenOf(part.output))}`);
  const [users, last] = [prompt.filter(({ role }) => role === "user"), given.at(-1)];
  const said = last?.role === "user" ? partsOf(last).flatMap(({ text }) => text ?? []) : undefined;
  const told = { results, prompts: users.length, hasPrompt: Boolean(said), leavesPrompts: !maskMessages, context };
  const advice = await converse({ what: "request", ...told, options: { session, cwd } }, said?.join("\n")).catch(
    () => null,
  );
  const block = advice?.context;
  const withBlock = (message: Message): Message =>
    block && message === users[block.message]
      ? { ...message, content: [...partsOf(message), { type: "text", text: block.text }] }
      : message;
  return prompt.map(withBlock);
}

export async function answered(weir: Weir, answer: string, { session, cwd }: CompressOptions): Promise<void> {
  await agentOf(weir)
    .converse({ what: "answer", options: { session, cwd } }, answer)
    .catch(() => {});
}
