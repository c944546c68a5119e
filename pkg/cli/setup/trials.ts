// Runs each installed piece as the client would. A trial throws an error that says what is wrong.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { GET_TOOL } from "../../agents/get-tool.js";
import { version } from "../../generated/version.js";
import { NO_PROXY } from "./proxy-launcher.js";

const TIMEOUT_MS = 30_000;

/** A program and its arguments. */
export interface Hook {
  command: string;
  args: string[];
}

/** The variables that the client gives a piece. */
export type Variables = Record<string, string>;

/** Runs a piece on a fake credential. It must show a mask, whatever the user's settings switch off, and record nothing. */
function maskTrial(variables: Variables, expectedCode: number, call: (secret: string) => [string[], string?]): void {
  const secret = `A1${randomUUID().replaceAll("-", "")}`;
  const [[program = "", ...words], input] = call(secret);
  const trial = { TOOLWEIR_JOURNAL: "off", TOOLWEIR_REDACTION: "on", TRIAL_PASSWORD: secret };
  const env = { ...process.env, ...variables, ...trial };
  const { status, stdout, stderr, error } = spawnSync(program, words, {
    input,
    env,
    encoding: "utf8",
    timeout: TIMEOUT_MS,
  });
  if (error) throw new Error(`it cannot be run: ${error.message}`);
  if (status !== expectedCode) {
    const said = stderr.split("\n").find((line) => /error|toolweir:/i.test(line));
    throw new Error(`it ended with ${status}, not ${expectedCode}${said ? `: ${said}` : ""}`);
  }
  if (stdout.includes(secret) || !stdout.includes("[REDACTED")) throw new Error("it did not mask a test credential");
}

/** `result` makes the agent's event for a command that has printed a text. */
export function tryHook({ command, args }: Hook, variables: Variables, result: (printed: string) => object): void {
  maskTrial(variables, 0, (secret) => [[command, ...args], JSON.stringify(result(`password=${secret}`))]);
}

/** `around` gives the words with which the client would run a command. */
export function tryPrefix(variables: Variables, around: (command: string) => string[]): void {
  maskTrial(variables, 3, () => [around('echo "password=$TRIAL_PASSWORD"; (exit 3)')]);
}

/** Has the proxy's launcher start a program that does nothing. */
export function tryLauncher(launcher: string): { runs: boolean; hasProxy: boolean } {
  const { status, stderr } = spawnSync(launcher, ["true"], { encoding: "utf8", input: "", timeout: TIMEOUT_MS });
  return { runs: status === 0, hasProxy: status === 0 && !stderr.includes(NO_PROXY) };
}

/** Fetches `alias`, which has to give `text`. */
export async function tryServer(
  server: Hook & { env?: Variables },
  variables: Variables,
  alias: number,
  text: string,
): Promise<void> {
  const client = new Client({ name: "toolweir-doctor", version });
  const env = { ...variables, ...server.env, TOOLWEIR_JOURNAL: "off" };
  try {
    await client.connect(new StdioClientTransport({ ...server, env, stderr: "ignore" }), { timeout: TIMEOUT_MS });
    const { content } = await client.callTool({ name: GET_TOOL, arguments: { id: alias } });
    if (!JSON.stringify(content).includes(text)) throw new Error("it does not see the store that the hook writes to");
  } finally {
    await client.close();
  }
}
