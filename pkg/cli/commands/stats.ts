import type { Group, Leak, Stats, Totals } from "../../records/journal.js";
import { print } from "../io.js";
import { open } from "../open.js";
import { number, printable, tables } from "../table.js";

const DAY_MS = 24 * 3600_000;

const COLUMNS: [title: string, keyof Totals][] = [
  ["calls", "calls"],
  ["failed", "failed"],
  ["before", "tokens_before"],
  ["after", "tokens_after"],
  ["fetched", "tokens_fetched"],
  ["saved", "tokens_saved"],
  ["masks", "masks"],
];

export async function stats(flags: { json?: boolean; days?: number; session?: string }): Promise<void> {
  const { weir, journal, settings } = await open();
  const timeline = weir.timeline({ keep: "metadata" });
  for (let [after, more] = [0, true]; more; ) {
    const page = journal.read(after);
    timeline.add(page.records.map(({ received, original, ...record }) => record));
    ({ next: after, more } = page);
  }
  const found = timeline.stats({ session: flags.session, since: flags.days && Date.now() - flags.days * DAY_MS });
  if (flags.json) print(`${JSON.stringify(asJson(found))}\n`);
  else if (found.total.calls > 0) print(asText(found));
  else print(settings.journal === "off" ? "No calls: the journal is off.\n" : "No calls have been recorded yet.\n");
  if (!flags.json && found.leaks.length > 0) print(`\nLeaks\n${found.leaks.map(leakLine).join("")}`);
}

function leakLine({ at, message }: Leak): string {
  return `${new Date(at).toJSON()?.slice(0, 16).replace("T", " ")} UTC  ${printable(message)}\n`;
}

function asJson({ total, by_tool, by_day, leaks }: Stats): object {
  const byKey = (groups: Group[]): object => Object.fromEntries(groups.map(({ key, totals }) => [key, totals]));
  return { ...total, by_tool: byKey(by_tool), by_day: byKey(by_day), leaks };
}

function asText({ total, by_tool, by_day }: Stats): string {
  const share = Math.round((100 * total.tokens_saved) / (total.tokens_before || 1));
  const tools = by_tool.toSorted((one, other) => other.totals.tokens_saved - one.totals.tokens_saved);
  const rows = [cells("tool", [...tools, { key: "total", totals: total }]), cells("day", by_day)];
  const headline = `${number(total.tokens_saved)} tokens saved (${share}%, estimated), net of what was fetched back.`;
  return `${[headline, ...tables(rows)].join("\n\n")}\n`;
}

function cells(title: string, groups: Group[]): string[][] {
  const row = ({ key, totals }: Group): string[] => [
    printable(key),
    ...COLUMNS.map(([, field]) => number(totals[field])),
  ];
  return [[title, ...COLUMNS.map(([name]) => name)], ...groups.map(row)];
}
