// Compression, originals, and the functions of a text alone.
import { fakePassword, fakeToken, sample, serviceLog } from "../support/index.mjs";

const compress = (text, options) => ({ op: "compress", text, options });
const get = (step, options) => ({ op: "get", alias: { $output: `/${step}` }, options });

/** Step 0 has no hints, step 1 has them, and step 3 fetches the whole original. */
export function corpusCases() {
  return JSON.parse(sample("manifest.json")).map(({ file, command, exit_code: exitCode }) => {
    const [text, hints] = [sample(file), { toolName: "Bash", command, exitCode }];
    const steps = [
      compress(text),
      compress(text, hints),
      { op: "put", text },
      get(2),
      get(2, { lines: "3-9" }),
      get(2, { grep: "er", pageBytes: 400, offset: 20 }),
      compress(text, { lossless: true }),
      compress(text, { maxTokens: 150 }),
      compress(text, { ...hints, maxTokens: 500, intent: "timeout error" }),
      compress(text, { maxChars: 1200, minTokens: 0 }),
      compress(text, { toolName: "Read", path: file }),
      compress({ $output: "/0/compressed" }),
      compress(`\ufeff${text.replaceAll("\n", "\r\n")}`),
      { op: "estimateTokens", text },
    ];
    return { name: file, steps };
  });
}

export function settingsCases() {
  const [log, password] = [serviceLog(400), fakePassword()];
  const leaky = `${log}ticket ACME-123456 for ${password}\n${fakeToken()}\n`;
  const rules = [{ id: "ticket", pattern: "ACME-[0-9]{6}", triggers: ["ticket"] }];
  const configs = {
    "a namespace and a footer": { namespace: "tenant é", fetchHint: "ask for {alias}" },
    "secrets, rules and an allow-list": { secrets: [password], rules, allow: ["EXAMPLE"] },
    "no compression": { compression: false },
    "no redaction": { redaction: false },
    "an exempt tool": { exempt: { tools: ["Ba*"] } },
    "an exempt command": { exempt: { commands: ["kubectl logs"] } },
    "an exempt path": { exempt: { paths: ["logs/*"] } },
    "a ceiling": { limits: { maxChars: 1000 } },
  };
  const steps = [compress(leaky, { toolName: "Bash", command: "kubectl logs api", path: "logs/api" })];
  const mistakes = {
    "an empty secret": { secrets: [""] },
    "a footer of two lines": { fetchHint: "a\nb" },
    "a limit of nothing": { limits: { maxInputBytes: 0 } },
  };
  return [
    ...Object.entries(configs).map(([name, config]) => ({ name, config, steps })),
    ...Object.entries(mistakes).map(([name, config]) => ({ name, config, fails: "invalid_option", steps: [] })),
    {
      name: "a failing store",
      storeFails: true,
      steps: [
        compress(leaky, { maxTokens: 200 }),
        { op: "put", text: log, fails: "store_failed" },
        { op: "get", alias: 7, fails: "store_failed" },
      ],
    },
    {
      name: "input past the limit",
      config: { limits: { maxInputBytes: 1000 } },
      steps: [
        ...["compress", "put", "redactText"].map((op) => ({ op, text: log, fails: "too_large" })),
        { ...compress("é".repeat(501)), fails: "too_large" },
        compress("é".repeat(500)),
        { op: "excerpt", ends: { head: leaky, tail: leaky, size: 2 ** 40 } },
      ],
    },
    {
      name: "bad fetches",
      steps: [
        { op: "put", text: log },
        { op: "get", alias: 7 },
        ...["0-3", "9-2", "many", "1-4294967296"].map((lines) => ({ ...get(0, { lines }), fails: "invalid_option" })),
        { ...get(0, { pageBytes: 1 }), fails: "invalid_option" },
        ...[0, 10 ** 15].map((alias) => ({ op: "get", alias, fails: "invalid_option" })),
        get(0, { lines: "4294967295", offset: 2 ** 32 - 1, pageBytes: 2 ** 32 - 1 }),
      ],
    },
  ];
}

/** Texts and numbers at which a 32-bit host, or one with another stack, could part from a 64-bit one. */
export function oddTextCases() {
  const rows = Array.from({ length: 80 }, (_, n) => `{"id":${n + 1}8446744073709551615,"v":1.${n}0e-7,"名":"é😀${n}"}`);
  const texts = {
    empty: "",
    blank: " \n".repeat(500),
    controls: "\0\x07\b\r\x7f\u0085\u2028".repeat(200),
    "far cursor moves": "a\x1b[4294967297Cb\x1b[99999999999999999999;3Hc\x1b[2147483648A\n".repeat(40),
    "one long line": "ab😀 ".repeat(40_000),
    "deep arrays": `${"[".repeat(50_000)}${"]".repeat(50_000)}`,
    "deep objects": `${'{"a": '.repeat(20_000)}1${"}".repeat(20_000)}`,
    "large numbers": Array.from({ length: 200 }, (_, n) => `INFO job ${2 ** 32 + n} took ${n}e308 ms\n`).join(""),
    "a long log": serviceLog(12_000),
  };
  const stepsFor = (text) => [
    ...[undefined, { maxTokens: 0 }, { maxChars: 700 }].map((options) => compress(text, options)),
    compress(text, { maxTokens: 2 ** 32 - 1, maxChars: 2 ** 32 - 1, exitCode: -(2 ** 31) }),
    compress(text, { contentType: "application/json", contentClass: "prose" }),
    ...[0, 2, 7, 512].map((limit) => ({ op: "boundedText", text, limit })),
    { op: "estimateTokens", text },
  ];
  const expand = (text) => [compress(text, { lossless: true }), { op: "expand", text: { $output: "/0/compressed" } }];
  return [
    ...Object.entries(texts).map(([name, text]) => ({ name, steps: stepsFor(text) })),
    { name: "expanding JSON", steps: expand(`[\n  ${rows.join(",\n  ")}\n]\n`) },
    { name: "expanding NDJSON", steps: expand(`${rows.join("\n")}\n`) },
    { name: "expanding what is no JSON", steps: [{ op: "expand", text: "{oops", fails: "invalid_json" }] },
  ];
}
