// A chat back end for the AI SDK's `useChat`. The browser sends all messages each time, and gets a stream back.
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { convertToModelMessages, stepCountIs, streamText, tool } from "ai";
import { conversation } from "toolweir/ai";
import { z } from "zod";

/**
 * @param {import("toolweir").Weir} weir
 * @param {Exclude<import("ai").LanguageModel, string>} model
 * @param {string} logs The folder whose files the model may read.
 * @returns {(request: Request) => Promise<Response>}
 */
export function createChat(weir, model, logs) {
  const tools = {
    read_log: tool({
      description: "Gives the log of a service.",
      inputSchema: z.object({ service: z.string() }),
      execute: ({ service }) => readFile(join(logs, `${basename(service)}.log`), "utf8"),
    }),
  };

  return async (request) => {
    // With accounts, put the user's id in the session's too: whoever knows a session's id can go on with it.
    const { id, messages } = /** @type {{ id: string, messages: import("ai").UIMessage[] }} */ (await request.json());
    const guarded = conversation(weir, { session: id, model, tools });
    const history = await convertToModelMessages(messages, { tools: guarded.tools });
    return streamText({ ...guarded, messages: history, stopWhen: stepCountIs(10) }).toUIMessageStreamResponse();
  };
}
