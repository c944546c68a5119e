// usage: ANTHROPIC_API_KEY=… [PORT=8080] [LOGS=.] [MODEL=claude-sonnet-4-5] node server.mjs
import { anthropic } from "@ai-sdk/anthropic";
import { serve } from "@hono/node-server";
import { createWeir } from "toolweir";
import { createChat } from "./chat.mjs";

const { PORT = "8080", LOGS = ".", MODEL = "claude-sonnet-4-5" } = process.env;

const chat = createChat(await createWeir({ env: process.env }), anthropic(MODEL), LOGS);

serve({ fetch: chat, hostname: "127.0.0.1", port: Number(PORT) }, ({ port }) =>
  console.log(`listening on http://127.0.0.1:${port}`),
);
