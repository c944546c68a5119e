import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { codeOfFailure, exitCode, LINGER_MS, withSignals } from "../child.js";
import { readFileOrEnds, warn } from "../io.js";
import { openAnyway } from "../open.js";
import { type FilterOptions, McpFilter } from "../proxy/filter.js";
import { lines } from "../proxy/messages.js";
import { workingDirectory } from "../settings.js";

export async function proxy([program = "", ...words]: string[], flags: FilterOptions): Promise<void> {
  // A hook knows the user's exemptions and the session, so it compresses and records.
  const { weir } = await openAnyway({
    readFile: readFileOrEnds,
    ...(flags.besideHook && { compression: false, journal: null }),
  });
  // A server lasts as long as its client's conversation, or longer. Claude Code says which that is.
  const session = process.env.CLAUDE_CODE_SESSION_ID || `proxy-${randomUUID()}`;
  const filter = new McpFilter(weir, flags, { session, cwd: workingDirectory() });
  // Node's own `spawn` cannot start `npx` on Windows.
  const server = withSignals(() => spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] }));
  const { stdin, stdout } = server;
  if (!stdin || !stdout) throw new Error(`${program}: cannot be started`);
  // A server that has stopped reading is about to exit, and its exit code says why.
  stdin.on("error", () => {});

  async function relayRequests(to: Writable): Promise<void> {
    for await (const line of lines(process.stdin)) {
      const { forward, answer } = await filter.fromClient(line);
      if (answer) await send(process.stdout, answer);
      if (forward) await send(to, forward);
    }
  }

  let isBusy = false;
  async function relayResponses(from: AsyncIterable<Buffer>, server: Writable): Promise<true> {
    for await (const line of lines(from)) {
      isBusy = true;
      const { forward, answer } = await filter.fromServer(line);
      // Not awaited: a server may read nothing until it has written all.
      if (answer) server.write(answer);
      if (forward) await send(process.stdout, forward);
      isBusy = false;
    }
    return true;
  }

  relayRequests(stdin)
    .catch(warn)
    .finally(() => stdin.end());
  const relayed = relayResponses(stdout, stdin);
  try {
    process.exitCode = await exitCode(server, program);
    while (!(await Promise.race([relayed, sleep(LINGER_MS)])) && isBusy);
  } catch (error) {
    warn(error);
    process.exitCode = codeOfFailure(error);
  }
  // The client's end of stdin is still open, and would keep this process waiting.
  process.stdout.write("", () => process.exit());
}

async function send(to: Writable, line: Buffer | string): Promise<void> {
  if (!to.write(line) && !to.destroyed) await once(to, "drain").catch(() => {});
}
