// Runs Gemini CLI against the scripted model, over the Gemini protocol.
import { drive } from "./harness.mjs";

const gemini = {
  route: /:(stream)?generateContent/i,
  read({ contents, tools }) {
    const parts = contents.filter(({ role }) => role === "user").flatMap(({ parts }) => parts);
    const results = parts.flatMap(({ functionResponse }) => functionResponse ?? []);
    return {
      received: results.map(({ id, response }) => [id?.match(/call_\d+/)?.[0], response]),
      said: parts.map(({ text }) => text).join("\n"),
      aside: !tools?.[0]?.functionDeclarations?.length,
    };
  },
  reply({ calls, tokens, url }) {
    const parts = calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));
    const body = {
      candidates: [
        { content: { role: "model", parts: calls.length ? parts : [{ text: "Done." }] }, finishReason: "STOP" },
      ],
      usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 },
    };
    return url.includes(":stream") ? [body] : body;
  },
};

await drive(gemini, ({ url, model = "gemini-2.5-pro", prompt, flags, untrusted, cwd, edit }) => {
  edit(".gemini/settings.json", (text = "{}") => {
    const settings = JSON.parse(text);
    const security = { ...settings.security, auth: { selectedType: "gemini-api-key" } };
    return JSON.stringify({ privacy: { usageStatisticsEnabled: false }, ...settings, security });
  });
  if (!untrusted) edit(".gemini/trustedFolders.json", () => JSON.stringify({ [cwd]: "TRUST_FOLDER" }));
  return {
    args: ["--model", model, ...flags, "--prompt", prompt],
    env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url },
  };
});
