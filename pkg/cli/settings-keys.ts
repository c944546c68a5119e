import type { Exempt, Rule } from "../types.js";

/** The settings file; docs/settings.md describes each key. */
export interface Settings {
  version?: 1;
  redaction?: boolean;
  compression?: boolean;
  journal?: "off" | "metadata" | "full";
  context?: boolean;
  secrets?: string[];
  rules?: Rule[];
  allow?: string[];
  exempt?: Exempt;
  namespace?: string;
  storeMaxBytes?: number;
  storeDays?: number;
  modelUrl?: string;
  maxChars?: number;
  proseMaxChars?: number;
  commandChars?: number;
  token?: string;
}

interface Type {
  expected: string;
  accepts(value: unknown): boolean;
  /** Reads the value of an environment variable. */
  parse?(text: string, variable: string): unknown;
}

const text: Type = { expected: "a string", accepts: (value) => typeof value === "string" };

const flag: Type = {
  expected: "true or false",
  accepts: (value) => typeof value === "boolean",
  parse: (word) => (/^(1|true|on|yes)$/i.test(word) ? true : /^(0|false|off|no)$/i.test(word) ? false : word),
};

const count: Type = {
  expected: "a whole number from 1",
  accepts: (value) => Number.isSafeInteger(value) && (value as number) > 0,
  parse: (word) => Number(word),
};

/** The core counts in 32 bits. */
const length: Type = {
  ...count,
  expected: "a whole number from 1 to 2147483647",
  accepts: (value) => count.accepts(value) && (value as number) < 2 ** 31,
};

/** To whittle, whose variables these are, 0 means that there is none. */
const ceiling: Type = { ...length, parse: (word) => (word === "0" ? 2 ** 31 - 1 : Number(word)) };

/** Claude Code's own variable can lower what it shows of a command's output, but not raise it. */
const shown: Type = {
  ...length,
  parse: (word, variable) => Math.min(Number(word), variable === "BASH_MAX_OUTPUT_LENGTH" ? 30_000 : Infinity),
};

const url: Type = {
  expected: "an http(s) URL",
  accepts: (value) => typeof value === "string" && /^https?:\/\//i.test(value) && URL.canParse(value),
};

const oneOf = (...values: unknown[]): Type => ({
  expected: values.join(" or "),
  accepts: (value) => values.includes(value),
  parse: (word) => word.toLowerCase(),
});

const listOf = (item: Type): Type => ({
  expected: `a list, each item ${item.expected}`,
  accepts: (value) => Array.isArray(value) && value.every(item.accepts),
});

const objectOf = (members: Record<string, Type>): Type => ({
  expected: `an object with ${Object.entries(members)
    .map(([name, type]) => `${name} (${type.expected})`)
    .join(", ")}`,
  accepts: (value) =>
    typeof value === "object" &&
    value !== null &&
    Object.entries(value).every(([name, member]) => Object.hasOwn(members, name) && members[name]?.accepts(member)),
});

const texts: Type = { ...listOf(text), expected: "a list of strings" };

/** Each key's type, and the environment variables that override it, of which the first that is set counts. */
export const KEYS: Record<keyof Settings, { type: Type; env?: string[] }> = {
  version: { type: oneOf(1) },
  redaction: { type: flag, env: ["TOOLWEIR_REDACTION"] },
  compression: { type: flag, env: ["TOOLWEIR_COMPRESSION"] },
  journal: { type: oneOf("off", "metadata", "full"), env: ["TOOLWEIR_JOURNAL"] },
  context: { type: flag, env: ["TOOLWEIR_CONTEXT"] },
  secrets: { type: texts },
  rules: { type: listOf(objectOf({ id: text, pattern: text, triggers: texts })) },
  allow: { type: texts },
  exempt: { type: objectOf({ tools: texts, commands: texts, paths: texts }) },
  namespace: { type: text, env: ["TOOLWEIR_NAMESPACE"] },
  storeMaxBytes: { type: count, env: ["TOOLWEIR_STORE_MAX_BYTES"] },
  storeDays: { type: count, env: ["TOOLWEIR_STORE_DAYS"] },
  modelUrl: { type: url, env: ["TOOLWEIR_MODEL_URL", "WHITTLE_MODEL_URL"] },
  maxChars: { type: ceiling, env: ["TOOLWEIR_MAX_CHARS", "WHITTLE_MAX_CHARS"] },
  proseMaxChars: { type: ceiling, env: ["TOOLWEIR_PROSE_MAX_CHARS", "WHITTLE_PROSE_MAX_CHARS"] },
  commandChars: { type: shown, env: ["TOOLWEIR_COMMAND_CHARS", "BASH_MAX_OUTPUT_LENGTH"] },
  token: { type: text, env: ["TOOLWEIR_TOKEN"] },
};

/** A project's file arrives with a cloned repository, so it can only mask more and compress less. */
export const PROJECT_KEYS = ["version", "rules", "exempt"];
