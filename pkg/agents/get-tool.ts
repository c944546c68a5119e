// The tool with which a model fetches an original, the same over MCP and in the AI SDK.
import { messageOf } from "../errors.js";
import type { Weir } from "../types.js";

export const GET_TOOL = "toolweir_get";

/** whittle's name for it, which is answered to and not listed. */
export const WHITTLE_TOOL = "whittle_get";

export const GET_DESCRIPTION =
  "Fetches what toolweir left out of a tool's result. Take the id from that result's [original: …] footer. " +
  "Ask for the lines that a marker names, or grep for a text; the whole original is long, and comes in pages.";

export const GET_SCHEMA = {
  type: "object" as const,
  properties: {
    id: {
      anyOf: [{ type: "integer" as const }, { type: "string" as const }],
      description: "The number in the footer.",
    },
    lines: { type: "string" as const, description: "A range, such as 40-80." },
    grep: { type: "string" as const, description: "Literal text: gives the lines that hold it, with context." },
    offset: { type: "integer" as const, description: "Only as the end of a page says." },
  },
  required: ["id"],
};

/** As `tools/list` gives it. */
export const MCP_GET_TOOL = {
  name: GET_TOOL,
  description: GET_DESCRIPTION,
  inputSchema: GET_SCHEMA,
  annotations: { readOnlyHint: true, openWorldHint: false },
};

/** One page of an original, or what is wrong with the model's request. */
export async function fetchPage(weir: Weir, input: unknown): Promise<{ text: string; isError: boolean }> {
  const { id, lines, grep, offset } = (input ?? {}) as Record<string, unknown>;
  // Models send `null` for what they leave out, and numbers and strings for each other.
  const asText = (value: unknown): string | undefined => (value ?? undefined)?.toString();
  const part = { lines: asText(lines), grep: asText(grep), offset: Number(offset ?? 0) };
  try {
    const text = await weir.get(String(id), { ...part, pageBytes: weir.limits.pageBytes });
    if (text === undefined) return { text: `No original has the id ${id}: it may have expired.`, isError: true };
    weir.recordFetch(String(id), text);
    return { text, isError: false };
  } catch (error) {
    return { text: messageOf(error).replace(/^alias:/, "id:"), isError: true };
  }
}

/** The same as an MCP tool's result. */
export async function mcpPage(
  weir: Weir,
  input: unknown,
): Promise<{ content: { type: "text"; text: string }[]; isError?: true }> {
  const { text, isError } = await fetchPage(weir, input);
  return { content: [{ type: "text", text }], ...(isError ? { isError } : {}) };
}
