// Cases that the native program can play too: its commands' options, its footers, and events of no session.
import { sample } from "../support/index.mjs";
import { hookCases } from "./hooks.mjs";
import { redactionCases } from "./redaction.mjs";

const FOR_A_SHELL = { fetchHint: "toolweir get {alias} [--lines A-B] [--grep TEXT]" };
const FOR_AN_AGENT = { fetchHint: "toolweir_get id={alias} with lines or grep, or run toolweir get" };

export function programCases() {
  const texts = JSON.parse(sample("manifest.json")).map(({ file, command, exit_code: exitCode }) => {
    const options = [{ command, exitCode }, { lossless: true }, { maxTokens: 150 }];
    const steps = options.map((each) => ({ op: "compress", text: sample(file), options: each }));
    return { name: `compress ${file}`, config: FOR_A_SHELL, steps };
  });
  const credentials = redactionCases().map(({ name, steps }) => ({
    name,
    config: FOR_A_SHELL,
    steps: steps
      .filter(({ op }) => op === "compress")
      .flatMap((step) => [step, { op: "redactStream", chunks: [step.text] }]),
  }));
  const events = hookCases()
    .filter(({ name }) => name.endsWith(".json"))
    .map(({ name, steps }) => ({
      name,
      config: FOR_AN_AGENT,
      steps: steps
        .filter(({ op }) => op === "hook")
        .map(({ op, event }) => ({ op, event: JSON.stringify({ ...JSON.parse(event), session_id: undefined }) })),
    }));
  return [...texts, ...credentials, ...events];
}
