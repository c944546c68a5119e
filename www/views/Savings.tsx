import type { JSX } from "preact";
import type { Row } from "../../pkg/records/activity.js";
import type { Group, Totals } from "../../pkg/records/journal.js";
import { core } from "../app/client.js";
import type { ViewProps } from "../app/props.js";
import { hashOf, type Route } from "../app/route.js";
import { useAnswer } from "../app/useAnswer.js";
import { visible } from "../text/layout.js";
import { whySkipped } from "../text/Verdict.js";
import { percent, whole } from "../ui/format.js";
import { Chart, extent, Stack } from "./Chart.js";

const share = ({ tokens_saved, tokens_before }: Totals): string =>
  percent(tokens_before && tokens_saved / tokens_before);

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
      {Object.entries(figures).map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function ByTool({ groups }: { groups: Group[] }): JSX.Element {
  const sorted = groups.toSorted((one, other) => extent(other.totals) - extent(one.totals));
  const most = sorted[0] ? extent(sorted[0].totals) : 0;
  return (
    <table class="list" aria-label="By tool">
      <thead>
        <tr>
          <th>Tool</th>
          {["Calls", "Without", "Sent", "Fetched", "Saved", "Share"].map((title) => (
            <th class="number">{title}</th>
          ))}
          <th class="wide">Tokens</th>
        </tr>
      </thead>
      <tbody>
        {sorted.map(({ key, totals }) => (
          <tr>
            <td>{visible(key)}</td>
            {[totals.calls, totals.tokens_before, totals.tokens_after, totals.tokens_fetched, totals.tokens_saved].map(
              (number) => (
                <td class="number">{whole(number)}</td>
              ),
            )}
            <td class="number">{share(totals)}</td>
            <td class="wide">
              <Stack totals={totals} most={most} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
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
        {rows.map(({ invocation_id: call, operation, label, report }) => (
          <tr>
            <td class="number">{whole(report?.tokens_after ?? 0)}</td>
            <td>
              <a href={hashOf({ ...route, view: "timeline", call })}>
                {visible(operation)} <code>{visible(label ?? "")}</code>
              </a>
            </td>
            <td class="dim">
              {report && `${report.kind === "unknown" ? "" : `${report.kind}: `}${whySkipped(report)}`}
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
      <Chart stats={stats} />
      <h2>By tool</h2>
      <ByTool groups={stats.by_tool} />
      <h2>Largest outputs left uncompressed</h2>
      <Largest rows={stats.largest_uncompressed} route={route} />
      <p class="dim">Tokens are estimates. A fetch counts against the tool whose output it fetched.</p>
    </section>
  );
}
