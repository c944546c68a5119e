import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { NATIVE_FILE } from "../native.js";

/**
 * Claude Code's files, and ours among them. Ours are not in toolweir's home: that may be deleted, and a sandboxed
 * command may write to it, while these run outside the sandbox.
 */
export interface Places {
  settings: string;
  /** Where the client keeps its user's MCP servers. It reads none from the settings. */
  servers: string;
  /** A copy of the native program, which needs neither Node nor the package. */
  program: string;
  prefix: string;
  sessionStart: string;
  /** For copies of the package. */
  runtime: string;
  /** What `--remove` needs to know. */
  record: string;
}

export function places(): Places {
  const chosen = process.env.CLAUDE_CONFIG_DIR && resolve(process.env.CLAUDE_CONFIG_DIR);
  const folder = chosen || join(homedir(), ".claude");
  return {
    settings: join(folder, "settings.json"),
    servers: join(chosen || homedir(), ".claude.json"),
    program: join(folder, "toolweir", "bin", NATIVE_FILE),
    prefix: join(folder, "toolweir", "shell-prefix"),
    sessionStart: join(folder, "toolweir", "session-start"),
    runtime: join(folder, "toolweir", "runtime"),
    record: join(folder, "toolweir", "setup.json"),
  };
}
