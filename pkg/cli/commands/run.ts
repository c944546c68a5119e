import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { agentOf } from "../../agents/api.js";
import { codeOf } from "../../errors.js";
import { codeOfFailure, exitCode, LINGER_MS, withSignals } from "../child.js";
import { print, warn } from "../io.js";
import { nativeProgram } from "../native.js";
import { open } from "../open.js";
import { fetchHint } from "../settings.js";

interface Flags {
  maxTokens?: number;
  lossless?: boolean;
}

export async function run(words: string[], flags: Flags): Promise<void> {
  const native = nativeProgram();
  try {
    process.exitCode = await (native ? runNatively(native, words, flags) : runHere(words, flags));
  } catch (error) {
    if (codeOf(error) !== "cannot_run") throw error;
    warn(error);
    process.exitCode = codeOfFailure(error);
  }
}

/** Node cannot make a real pipe: its own are sockets, which fail a command that opens `/dev/stderr` on Linux. */
function runNatively(native: string, words: string[], { maxTokens, lossless }: Flags): Promise<number> {
  const flags = [...(maxTokens ? [`--max-tokens=${maxTokens}`] : []), ...(lossless ? ["--lossless"] : [])];
  const child = withSignals(() => spawn(native, ["run", ...flags, "--", ...words], { stdio: "inherit" }));
  return exitCode(child, native);
}

async function runHere(words: string[], flags: Flags): Promise<number> {
  const { weir } = await open({ fetchHint: fetchHint("shell") });
  const [agent, startedAtMs] = [agentOf(weir), Date.now()];
  const capture = agent.capture();
  // The shell only joins the two streams, to keep their order. The words stay words.
  const [program = "", ...rest] =
    process.platform === "win32" ? words : ["/bin/sh", "-c", 'exec "$@" 2>&1', "sh", ...words];
  const child = withSignals(() => spawn(program, rest, { stdio: ["inherit", "pipe", "pipe"] }));
  const streams = [child.stdout?.on("data", capture.push), child.stderr?.on("data", capture.push)];
  const closed = once(child, "close").catch(() => {});
  const code = await exitCode(child, program);
  await Promise.race([closed, sleep(LINGER_MS, undefined, { ref: false })]);
  for (const stream of streams) stream?.destroy();

  const [text, isExcerpt] = capture.text();
  const call = { toolName: "run", command: agent.commandLine(words), exitCode: code, startedAtMs };
  print((await weir.compress(text, { ...flags, ...call, lossless: isExcerpt || flags.lossless })).compressed);
  return code;
}
