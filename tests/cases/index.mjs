// The one table of cases that every host runs.
//
// A case is a new weir and a script: `{ name, config?, storeFails?, files?, enrichment?, steps }`. A step is
// `{ op, ...arguments }`, with `fails` if it has to end in that error code. `{ $output: "/0/alias" }` is a JSON pointer
// into the outputs of the steps before. The interpreters are in `hosts/` and `native/`.
import { contextCases } from "./context.mjs";
import { eventCases } from "./events.mjs";
import { hookCases } from "./hooks.mjs";
import { programCases } from "./program.mjs";
import { redactionCases } from "./redaction.mjs";
import { corpusCases, oddTextCases, settingsCases } from "./text.mjs";

export const table = () => ({
  corpus: corpusCases(),
  settings: settingsCases(),
  "odd text": oddTextCases(),
  hooks: hookCases(),
  program: programCases(),
  redaction: redactionCases(),
  events: eventCases(),
  context: contextCases(),
});
