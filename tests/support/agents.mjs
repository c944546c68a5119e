// Runs the real clients of the agents besides Claude Code against a scripted model; see tests/host/README.md.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, fakePassword, ROOT, scratch } from "./index.mjs";
import { nodeFolder } from "./node-versions.mjs";

const PLATFORM = `linux-${process.arch}`;
const TRIPLE = `${process.arch === "x64" ? "x86_64" : "aarch64"}-unknown-linux-musl`;

/** @typedef {keyof typeof CLIENTS} Name */

/** The releases that tests/host/agents were recorded with, and the flags that let each run a command unasked. */
const CLIENTS = {
  opencode: { from: `opencode-${PLATFORM}@1.19.5`, binary: `opencode-${PLATFORM}/bin/opencode`, flags: [] },
  pi: { from: "@earendil-works/pi-coding-agent@1.11.0", binary: ".bin/pi", flags: [] },
  gemini: { from: "@google/gemini-cli@0.72.0", binary: "@google/gemini-cli/bundle/gemini.js", flags: ["--yolo"] },
  copilot: {
    from: `@github/copilot-${PLATFORM}@1.0.102`,
    binary: `@github/copilot-${PLATFORM}/copilot`,
    flags: ["--allow-all-tools"],
  },
  codex: {
    from: "@openai/codex@0.177.3",
    binary: `@openai/codex-${PLATFORM}/vendor/${TRIPLE}/bin/codex`,
    flags: ["-s", "workspace-write"],
  },
};

export const NAMES = /** @type {Name[]} */ (Object.keys(CLIENTS));

export const MASK = /\[REDACTED:[\w-]+#[0-9a-f]{4}\]/;

/** A fake in a provider's format. Copilot hides GitHub's own by itself. */
export const fakeKey = () => ["sk", "live", fakePassword(32)].join("_");

const PREFIX = join(ROOT, "target/agents");

/** Installs the project's own copies on first use. They are too large to be dependencies. */
export function installClients() {
  const clients = Object.values(CLIENTS);
  if (clients.every(({ binary }) => existsSync(join(PREFIX, "node_modules", binary)))) return;
  const install = ["install", "--ignore-scripts", "--loglevel=error", "--prefix", PREFIX];
  execFileSync("npm", [...install, ...clients.map(({ from }) => from)], { stdio: ["ignore", 2, 2] });
}

/**
 * A scratch user with a project, and these files in their home.
 * @param {Record<string, string | object>} [files]
 */
export function agentHome(files = {}) {
  const home = scratch();
  const project = join(home, "project");
  mkdirSync(project);
  /** @type {(name: string, content: string | object) => void} */
  const write = (name, content) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const env = { PATH: process.env.PATH, HOME: home };
  /** @type {(words: string[], input?: string) => import("node:child_process").SpawnSyncReturns<string>} */
  const toolweir = (words, input) =>
    spawnSync(process.execPath, [CLI, ...words], { env, input, cwd: project, encoding: "utf8" });
  return {
    home,
    project,
    env,
    write,
    read: (/** @type {string} */ name) => readFileSync(join(home, name), "utf8"),
    toolweir,
    /**
     * The mask that this home gives a password in any session.
     * @param {string} password
     */
    maskOf(password) {
      const event = { hook_event_name: "PostToolUse", session_id: "before", tool_output: `DB_PASSWORD=${password}` };
      const [mask] = MASK.exec(toolweir(["hook"], JSON.stringify(event)).stdout) ?? [];
      toolweir(["purge"]);
      return mask;
    },
  };
}

/**
 * Gives what the model received for each call, the text of every request that it was sent, and what the client printed.
 * @param {Name} name
 * @param {{ home: string, calls: unknown[], flags?: string[], options?: string[], path?: string }} run
 */
export function driveAgent(name, { home, calls, flags = CLIENTS[name].flags, options = [], path = "" }) {
  installClients();
  const [script, requests] = [join(scratch(), "calls"), join(scratch(), "requests")];
  writeFileSync(script, JSON.stringify(calls));
  const node = name === "pi" ? join(nodeFolder(22), "node") : process.execPath;
  const [driver, binary] = [
    join(ROOT, `tests/host/agents/drive-${name}.mjs`),
    join(PREFIX, "node_modules", CLIENTS[name].binary),
  ];
  const words = [
    driver,
    binary,
    script,
    "--home",
    home,
    "--requests",
    requests,
    "--timeout",
    "240",
    ...options,
    "--",
    ...flags,
  ];
  const { status, stdout, stderr } = spawnSync(node, words, {
    env: { ...process.env, DRIVE_PATH: path },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`the driver ended with ${status}: ${stderr.slice(-3000)}`);
  /** @type {{ content: unknown }[]} */
  const rows = JSON.parse(stdout);
  return {
    results: rows.map(({ content }) => textOf(content)),
    requests: readFileSync(requests, "utf8"),
    printed: stderr,
  };
}

/** @type {(content: any) => string} */
const textOf = (content) =>
  Array.isArray(content)
    ? content.map(textOf).join("")
    : typeof content === "string" || !content
      ? (content ?? "")
      : (content.text ?? content.output ?? `ERROR ${content.error}`);
