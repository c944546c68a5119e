// Runs OpenCode against the scripted model, as an OpenAI-compatible provider.
import { chatCompletions, drive } from "./harness.mjs";

await drive(chatCompletions, ({ url, model = "mock", prompt, flags, cwd }) => {
  const mock = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${url}/v1`, apiKey: "dummy" },
    models: { [model]: { limit: { context: 200_000, output: 8000 } } },
  };
  return {
    args: ["run", ...flags, prompt],
    env: {
      PWD: cwd,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: { mock },
        enabled_providers: ["mock"],
        model: `mock/${model}`,
      }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      npm_config_offline: "true", // it installs its plugin package at start, and would wait for the retries
    },
  };
});
