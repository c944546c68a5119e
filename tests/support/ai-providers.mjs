// Both majors of the AI SDK with their real providers, whose requests are answered here from a script.
import * as anthropic6 from "@ai-sdk/anthropic";
import * as openai6 from "@ai-sdk/openai";
import * as ai6 from "ai";
import * as ai7 from "ai-7";
import * as anthropic7 from "anthropic-for-ai-7";
import * as openai7 from "openai-for-ai-7";

/** A `fetch` that keeps each request's body, and answers the nth with `reply(turns[n])`. */
function scripted(turns, reply) {
  const requests = [];
  const fetch = async (_url, { body }) =>
    Response.json(reply(turns[requests.push(JSON.parse(body)) - 1], requests.length));
  return { requests, settings: { apiKey: "none", baseURL: "http://provider.invalid", fetch } };
}

const usage = { input_tokens: 1, output_tokens: 1 };

function sdk(ai, { createAnthropic }, { createOpenAI }) {
  return {
    ai,
    /** Each turn is `[toolName, input]`, or a whole list of content blocks. */
    anthropic(turns = []) {
      const { requests, settings } = scripted(turns, (turn, count) => {
        const use = ([name, input = {}]) => [{ type: "tool_use", id: `call_${count}`, name, input }];
        const content = turn ? (typeof turn[0] === "string" ? use(turn) : turn) : [{ type: "text", text: "Done." }];
        return { type: "message", id: "m", content, stop_reason: turn ? "tool_use" : "end_turn", usage };
      });
      const provider = createAnthropic(settings);
      return { requests, model: provider("claude-sonnet-4-5"), defined: provider.tools };
    },
    /** Each turn is an output item of the Responses API. */
    openai(turns = []) {
      const { requests, settings } = scripted(turns, (turn) => ({
        id: "r",
        created_at: 1,
        output: turn ? [turn] : [],
        usage,
      }));
      const provider = createOpenAI(settings);
      return { requests, model: provider.responses("gpt-5.1"), defined: provider.tools };
    },
  };
}

export const SDKS = { "ai 6": sdk(ai6, anthropic6, openai6), "ai 7": sdk(ai7, anthropic7, openai7) };
