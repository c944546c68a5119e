// The tool with which a model fetches an original, the same over MCP and in the AI SDK. The core defines it.
import type { Weir } from "../types.js";
import { agentOf, type Page } from "./api.js";

export const GET_TOOL = "toolweir_get";

/** whittle's name for it, which is answered to and not listed. */
export const WHITTLE_TOOL = "whittle_get";

/** One page of an original, or what is wrong with the model's request. */
export async function fetchPage(weir: Weir, input: unknown, session?: string): Promise<Page> {
  const page = await agentOf(weir).fetchPage(input);
  if (page.isList && session) return { ...page, text: await agentOf(weir).listOriginals(session) };
  if (page.alias) weir.recordFetch(page.alias, page.text);
  return page;
}

/** The same as an MCP tool's result. */
export async function mcpPage(
  weir: Weir,
  input: unknown,
): Promise<{ content: { type: "text"; text: string }[]; isError?: true }> {
  const { text, isError } = await fetchPage(weir, input);
  return { content: [{ type: "text", text }], ...(isError ? { isError } : {}) };
}
