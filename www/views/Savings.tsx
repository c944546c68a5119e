import type { JSX } from "preact";
import type { Row } from "../../pkg/records/activity.js";
import type { Totals } from "../../pkg/records/journal.js";
import { core } from "../app/client.js";
import type { ViewProps } from "../app/props.js";
import { hashOf, type Route } from "../app/route.js";
import { useAnswer } from "../app/useAnswer.js";
import { visible } from "../text/layout.js";
import { whySkipped } from "../text/Verdict.js";
import { agentName, toneOf, toolName, whole } from "../ui/format.js";
import { BillView } from "./BillView.js";
import { Chart } from "./Chart.js";
import { bySize, Groups, share } from "./Groups.js";

function Summary({ total }: { total: Totals }): JSX.Element {
  const figures = {
    "Tokens saved, net": `${whole(total.tokens_saved)} (${share(total)})`,
    "Without toolweir": whole(total.tokens_before),
    "Sent to the model": whole(total.tokens_after),
    "Fetched back": whole(total.tokens_fetched),
    "Credentials masked": whole(total.masks),
    Calls: whole(total.calls),
  };
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value], at) => (
        <div>
          <dt>{name}</dt>
          <dd class={at === 0 ? toneOf(total.tokens_saved) : undefined}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Largest({ rows, route }: { rows: Row[]; route: Route }): JSX.Element {
  if (rows.length === 0) return <p class="dim">There are none.</p>;
  return (
    <table class="list largest" aria-label="Largest outputs left uncompressed">
      <thead>
        <tr>
          <th class="number">Tokens</th>
          <th>Call</th>
          <th>Why</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            <td class="number">{whole(row.report?.tokens_after ?? 0)}</td>
            <td>
              <a href={hashOf({ ...route, view: "timeline", call: row.invocation_id })}>
                {visible(toolName(row))} <code>{visible(row.label ?? "")}</code>
              </a>
            </td>
            <td class="dim">
              {row.report && `${row.report.kind === "unknown" ? "" : `${row.report.kind}: `}${whySkipped(row.report)}`}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Savings({ source, revision, route }: ViewProps): JSX.Element {
  const { value: stats, error } = useAnswer(() => core.stats(source, route.session), [revision, route.session]);
  if (!stats?.total.calls) return <p class="empty">{error ?? (stats && "No tool has been called yet.")}</p>;
  return (
    <section class="sheet savings" aria-label="Savings" tabIndex={0}>
      <Summary total={stats.total} />
      <BillView bill={stats.bill} />
      <Chart stats={stats} />
      <Groups kind="day" groups={stats.by_day.toReversed()} />
      <Groups kind="tool" groups={bySize(stats.by_tool)} />
      <Groups kind="command" groups={bySize(stats.by_command)} />
      <Groups kind="project" groups={bySize(stats.by_project)} />
      <Groups kind="agent" groups={bySize(stats.by_agent)} nameOf={agentName} />
      <h2>Largest outputs left uncompressed</h2>
      <Largest rows={stats.largest_uncompressed} route={route} />
      <p class="dim">Tokens are estimates. A fetch counts against the tool whose output it fetched.</p>
    </section>
  );
}
