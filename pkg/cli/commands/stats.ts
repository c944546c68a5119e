import { type Span, statsJson, statsReader } from "../../journal/stats.js";
import type { Bill, Group, Leak, Stats, Totals } from "../../records/journal.js";
import { print } from "../io.js";
import { open } from "../open.js";
import { number, printable, tables } from "../table.js";

/** A long tail of commands says nothing. `--json` has them all. */
const SHOWN_COMMANDS = 10;

const COLUMNS: [title: string, keyof Totals][] = [
  ["calls", "calls"],
  ["failed", "failed"],
  ["before", "tokens_before"],
  ["after", "tokens_after"],
  ["fetched", "tokens_fetched"],
  ["saved", "tokens_saved"],
  ["masks", "masks"],
];

export async function stats(flags: Span & { json?: boolean }): Promise<void> {
  const { weir, journal, settings } = await open();
  const found = await statsReader(weir, journal)(flags);
  if (flags.json) print(`${JSON.stringify(statsJson(found))}\n`);
  else if (found.total.calls > 0) print(asText(found));
  else print(settings.journal === "off" ? "No calls: the journal is off.\n" : "No calls have been recorded yet.\n");
  if (!flags.json && found.leaks.length > 0) print(`\nLeaks\n${found.leaks.map(leakLine).join("")}`);
}

function leakLine({ at, message }: Leak): string {
  return `${new Date(at).toJSON()?.slice(0, 16).replace("T", " ")} UTC  ${printable(message)}\n`;
}

function asText({ total, by_tool, by_day, by_project, by_agent, by_command, bill }: Stats): string {
  const share = Math.round((100 * total.tokens_saved) / (total.tokens_before || 1));
  const best = (groups: Group[]): Group[] =>
    groups.toSorted((one, other) => other.totals.tokens_saved - one.totals.tokens_saved);
  const rows = [cells("tool", [...best(by_tool), { key: "total", totals: total }])];
  if (by_command.length > 0) rows.push(cells("command", best(by_command).slice(0, SHOWN_COMMANDS)));
  if (by_project.length > 1) rows.push(cells("project", best(by_project)));
  if (by_agent.length > 1) rows.push(cells("agent", best(by_agent)));
  const headline = `${number(total.tokens_saved)} tokens saved (${share}%, estimated), net of what was fetched back.`;
  return `${[headline, ...tables([...rows, cells("day", by_day)]), billText(bill)].join("\n\n")}\n`;
}

function billText({ net }: Bill): string {
  return (
    `On the bill, that ${net < 0 ? "costs" : "saves"} about as much as ${number(Math.abs(net))} input tokens. This assumes a ` +
    "prompt cache: a result costs\n1.25 times its tokens once, and 0.1 times at each later step until a compaction. " +
    "The steps that fetches take\nand the get tool's definition count against it."
  );
}

function cells(title: string, groups: Group[]): string[][] {
  const row = ({ key, totals }: Group): string[] => [
    printable(key) || "(none)",
    ...COLUMNS.map(([, field]) => number(totals[field])),
  ];
  return [[title, ...COLUMNS.map(([name]) => name)], ...groups.map(row)];
}
