import fs from "node:fs";
import { delimiter, join } from "node:path";
import { fail } from "../../../errors.js";
import type { Agent } from "../agent.js";
import { userFolder } from "../installation.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { gemini } from "./gemini.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";

export const AGENTS: Agent[] = [claude, opencode, pi, gemini, copilot, codex];

/** Also by its title, as in "claude-code" or "Gemini CLI". */
export function agentNamed(name: string): Agent {
  const agent = AGENTS.find((each) => each.name === name.toLowerCase().replace(/[- ]?cli$|(?<=claude)[- ]?code$/, ""));
  if (agent) return agent;
  const others = 'Any other MCP client can run "toolweir proxy" and "toolweir mcp".';
  throw fail(
    "invalid_option",
    `there is no setup for "${name}", only for ${AGENTS.map((it) => it.name).join(", ")}. ${others}`,
  );
}

/** Whether its command is on the PATH, or it has a folder of settings. */
export function isOnMachine(agent: Agent): boolean {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return [userFolder(agent), ...folders.map((folder) => join(folder, agent.name))].some((path) => fs.existsSync(path));
}

export const isSetUp = (agent: Agent): boolean => fs.existsSync(join(userFolder(agent), "toolweir", "setup.json"));
