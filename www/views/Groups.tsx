import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Group, Totals } from "../../pkg/records/journal.js";
import { visible } from "../text/layout.js";
import { percent, toneOf, whole } from "../ui/format.js";
import { extent, Stack } from "./Chart.js";

/** A long tail is shown when it is asked for. */
const FIRST_ROWS = 12;

/** The columns that a narrow screen does without. */
const DETAILS: [title: string, keyof Totals][] = [
  ["Calls", "calls"],
  ["Without", "tokens_before"],
  ["Sent", "tokens_after"],
  ["Fetched", "tokens_fetched"],
];

export const share = ({ tokens_saved, tokens_before }: Totals): string =>
  percent(tokens_before && tokens_saved / tokens_before);

export const bySize = (groups: Group[]): Group[] =>
  groups.toSorted((one, other) => extent(other.totals) - extent(one.totals));

interface Props {
  /** What a key is, such as `tool`. */
  kind: string;
  groups: Group[];
  nameOf?(key: string): string;
}

/** Totals by tool, by day, or by anything else. */
export function Groups({ kind, groups, nameOf = (key) => key }: Props): JSX.Element | null {
  const [showsAll, setShowsAll] = useState(false);
  const most = groups.reduce((most, { totals }) => Math.max(most, extent(totals)), 0);
  if (groups.length === 0) return null;
  return (
    <>
      <h2>By {kind}</h2>
      <table class="list" aria-label={`By ${kind}`}>
        <thead>
          <tr>
            <th class="name">{kind}</th>
            {DETAILS.map(([title]) => (
              <th class="number detail">{title}</th>
            ))}
            <th class="number">Saved</th>
            <th class="number">Share</th>
            <th class="wide">Tokens</th>
          </tr>
        </thead>
        <tbody>
          {groups.slice(0, showsAll ? undefined : FIRST_ROWS).map(({ key, totals }) => (
            <tr>
              <td>{key ? visible(nameOf(key)) : <span class="dim">None known</span>}</td>
              {DETAILS.map(([, field]) => (
                <td class="number detail">{whole(totals[field])}</td>
              ))}
              <td class={`number ${toneOf(totals.tokens_saved)}`}>{whole(totals.tokens_saved)}</td>
              <td class="number">{share(totals)}</td>
              <td class="wide">
                <Stack totals={totals} most={most} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {!showsAll && groups.length > FIRST_ROWS && (
        <button type="button" onClick={() => setShowsAll(true)}>
          Show all {whole(groups.length)}
        </button>
      )}
    </>
  );
}
