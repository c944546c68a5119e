import { agentOf } from "../../agents/api.js";
import { openAnyway } from "../open.js";
import { lines } from "../proxy/messages.js";

export async function mcp(): Promise<void> {
  const { weir } = await openAnyway();
  for await (const line of lines(process.stdin)) {
    const served = await agentOf(weir).serveGetTool(line.toString());
    if (served?.page?.alias) weir.recordFetch(served.page.alias, served.page.text);
    if (served) process.stdout.write(`${served.response}\n`);
  }
}
