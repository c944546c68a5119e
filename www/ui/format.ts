/** Numbers, times and names as the page writes them. */
import type { Row } from "../../pkg/records/activity.js";

const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const DATE_TIME = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});

/** A record may name a later time than a `Date` can hold. */
const LAST_TIME = 8.64e15;

export const whole = (number: number): string => WHOLE.format(number);

export const compact = (number: number): string => (Math.abs(number) < 1e5 ? WHOLE : COMPACT).format(number);

export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Never rounds up to all, when something is left. */
export const percent = (share: number): string => `${Math.min(Math.round(share * 100), share < 1 ? 99 : 100) || 0}%`;

export const clock = (time: number): string => CLOCK.format(Math.min(time, LAST_TIME));

export const dateTime = (time: number): string => DATE_TIME.format(Math.min(time, LAST_TIME));

export function duration(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 3600_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3600_000).toFixed(1)} h`;
}

const AGENT_TITLES = new Map(
  Object.entries({
    opencode: "OpenCode",
    gemini: "Gemini CLI",
    copilot: "Copilot CLI",
    codex: "Codex",
    claude: "Claude Code",
    "ai-sdk": "AI SDK",
    langchain: "LangChain",
  }),
);

export const agentName = (agent: string): string => AGENT_TITLES.get(agent) ?? agent;

/** Another agent's ids than Claude Code's may start with the time, and so differ at their end. */
export function sessionName(id: string, agent?: string | null): string {
  if (agent) return `${agentName(agent)} session ${id.slice(-8)}`;
  return id ? `Session ${id.slice(0, 8)}` : "Outside any session";
}

/** `t3` as `Turn 3`. */
export const turnName = (scope: string): string => `Turn ${scope.replace(/^t/, "")}`;

/** A call's tool, as the timeline shows it. */
export const toolName = ({ extension, symbol, operation }: Row): string =>
  extension && symbol ? `${extension}.${symbol}` : operation;

/** A credential as its mask names it. */
export const secretName = ({ rule, tag }: { rule: string; tag?: string | null }): string =>
  tag ? `${rule}#${tag}` : rule;

/** The class for a saving, which may be a loss. */
export const toneOf = (saved: number): string => (saved < 0 ? "bad" : saved > 0 ? "good" : "dim");
