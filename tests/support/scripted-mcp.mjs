// A stdio MCP server that answers from a JSON file: `{ pages: [[tool]], answers: { name: '"result":{…}' } }`.
// An answer is JSON text, so that a test controls its every byte. Its name is a tool's, a resource's URI or a method.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const { pages, answers } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const result = (value) => `"result":${JSON.stringify(value)}`;

const methods = {
  initialize: ({ protocolVersion }) =>
    result({
      protocolVersion,
      capabilities: { tools: {}, resources: {}, prompts: {} },
      serverInfo: { name: "scripted", version: "1" },
    }),
  "tools/list": ({ cursor = 0 } = {}) =>
    result({
      tools: pages[cursor].map((tool) => ({ inputSchema: { type: "object" }, ...tool })),
      nextCursor: pages[Number(cursor) + 1] && String(Number(cursor) + 1),
    }),
  "tools/call": ({ name }) => answers[name],
  "resources/read": ({ uri }) => answers[uri],
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = methods[method]?.(params) ?? answers[method] ?? '"error":{"code":-32601,"message":"unknown"}';
  console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${answer}}`);
}
