// Runs GitHub Copilot CLI against the scripted model, as a custom provider. No sign-in is needed.
import { chatCompletions, drive } from "./harness.mjs";

await drive(chatCompletions, ({ url, model = "mock", prompt, flags, binary }) => ({
  args: [...flags, "--prompt", prompt],
  env: {
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: model,
    // It unpacks itself there, once.
    COPILOT_PKG_CACHE_HOME: `${binary}.unpacked`,
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
  },
}));
