import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { GET_TOOL, MCP_GET_TOOL, mcpPage, WHITTLE_TOOL } from "../../agents/get-tool.js";
import { version } from "../../generated/version.js";
import { openAnyway } from "../open.js";

export async function mcp(): Promise<void> {
  const { weir } = await openAnyway();
  // The SDK's higher-level server cannot answer to a name that it does not list.
  const server = new Server({ name: "toolweir", version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [MCP_GET_TOOL] }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    if (params.name === GET_TOOL || params.name === WHITTLE_TOOL) return mcpPage(weir, params.arguments);
    throw new McpError(ErrorCode.InvalidParams, `Unknown tool: ${params.name}`);
  });
  await server.connect(new StdioServerTransport());
}
