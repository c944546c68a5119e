// A journal's savings, as `toolweir stats` and `GET /stats` give them.
import type { Group, Stats } from "../records/journal.js";
import type { Weir } from "../types.js";
import type { Journal } from "./types.js";

const DAY_MS = 24 * 3600_000;

/** Which calls to count. */
export interface Span {
  days?: number | undefined;
  session?: string | undefined;
}

/** Gives the function that sums up `journal`. It reads each record once, and lets other work in between pages. */
export function statsReader(weir: Weir, journal: Journal | undefined): (span: Span) => Promise<Stats> {
  const timeline = weir.timeline({ keep: "metadata" });
  let [oldest, after]: [number | undefined, number] = [undefined, 0];
  let reading: Promise<unknown> = Promise.resolve();

  async function catchUp(journal: Journal): Promise<void> {
    let page = journal.read();
    const first = page.records[0]?.seq;
    // Records have gone, which then must not count, nor take memory.
    if (first !== oldest || after === 0) timeline.clear();
    else page = journal.read(after);
    for (oldest = first; ; page = journal.read(after)) {
      timeline.add(page.records.map(({ received, original, ...record }) => record));
      after = page.next;
      if (!page.more) return;
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  return ({ days, session }) => {
    const stats = reading.then(async () => {
      if (journal) await catchUp(journal);
      return timeline.stats({ session, since: days && Math.max(0, Math.round(Date.now() - days * DAY_MS)) });
    });
    reading = stats.catch(() => {});
    return stats;
  };
}

export function statsJson({ total, by_tool, by_day, by_project, by_agent, by_command, bill, leaks }: Stats): object {
  const byKey = (groups: Group[]): object => Object.fromEntries(groups.map(({ key, totals }) => [key, totals]));
  const groups = Object.entries({ by_tool, by_day, by_project, by_agent, by_command });
  return { ...total, ...Object.fromEntries(groups.map(([name, each]) => [name, byKey(each)])), bill, leaks };
}
