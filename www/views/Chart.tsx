import type { JSX, TargetedKeyboardEvent } from "preact";
import { useState } from "preact/hooks";
import type { Stats, Totals } from "../../pkg/records/journal.js";
import { compact, dateTime, duration, whole } from "../ui/format.js";

/** A short session's bars would otherwise be as wide as the page. */
const FEWEST_BARS = 12;

/** What the host would have sent, or more if the model fetched more back than was saved. */
export const extent = (totals: Totals): number =>
  totals.tokens_after + totals.tokens_fetched + Math.max(0, totals.tokens_saved);

/** Sent, fetched back and saved, end to end. `most` is the extent that fills the room. */
export function Stack({ totals, most }: { totals: Totals; most: number }): JSX.Element {
  const parts = { sent: totals.tokens_after, fetched: totals.tokens_fetched, saved: Math.max(0, totals.tokens_saved) };
  return (
    <div class="stack">
      {Object.entries(parts).map(([part, tokens]) => (
        <div class={part} style={{ flexBasis: `${(100 * tokens) / (most || 1)}%` }} />
      ))}
    </div>
  );
}

/** To a number whose half is round too. */
function roundedUp(number: number): number {
  const step = 10 ** Math.floor(Math.log10(number / 2));
  return Math.ceil(number / step) * step;
}

/** Tokens over time. A bar's values stand below it when it is pointed at, tapped, or reached with the arrow keys. */
export function Chart({ stats: { over_time, bucket_ms } }: { stats: Stats }): JSX.Element {
  const [chosen, choose] = useState<string>();
  const current = over_time.find(({ key }) => key === chosen) ?? over_time.at(-1);
  const start = Number(over_time[0]?.key ?? 0);
  const placeOf = (key: string): number => Math.round((Number(key) - start) / bucket_ms);
  const bars = Math.max(FEWEST_BARS, placeOf(over_time.at(-1)?.key ?? "0") + 1);
  const most = roundedUp(Math.max(...over_time.map(({ totals }) => extent(totals)), 10));
  const describe = (key: string, { tokens_after, tokens_fetched, tokens_saved }: Totals): string =>
    `${dateTime(Number(key))}: ${whole(tokens_after)} sent, ${whole(tokens_fetched)} fetched back, ${whole(tokens_saved)} saved`;

  function step(event: TargetedKeyboardEvent<HTMLElement>): void {
    const { previousElementSibling, nextElementSibling, parentElement } = event.currentTarget;
    const [Home, End] = [parentElement?.firstElementChild, parentElement?.lastElementChild];
    const to = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling, Home, End }[event.key];
    if (!(to instanceof HTMLElement)) return;
    event.preventDefault();
    to.focus();
  }

  return (
    <figure class="chart" aria-label="Tokens over time">
      <figcaption>
        <h2>Over time</h2>
        <span class="dim">tokens per {duration(bucket_ms).replace(".0", "")}</span>
        <span class="key sent">Sent</span>
        <span class="key fetched">Fetched back</span>
        <span class="key saved">Saved</span>
      </figcaption>
      <div class="scale dim">
        {[most, most / 2, 0].map((tokens) => (
          <span>{compact(Math.round(tokens))}</span>
        ))}
      </div>
      <div class="plot" style={{ gridTemplateColumns: `repeat(${bars}, 1fr)` }}>
        {over_time.map(({ key, totals }) => (
          <div
            role="img"
            aria-label={describe(key, totals)}
            class={key === current?.key ? "chosen" : undefined}
            tabIndex={key === current?.key ? 0 : -1}
            onFocus={() => choose(key)}
            onPointerEnter={() => choose(key)}
            onKeyDown={step}
            style={{ gridColumn: String(placeOf(key) + 1) }}
          >
            <Stack totals={totals} most={most} />
          </div>
        ))}
      </div>
      <div class="times dim">
        {[0, 0.5, 1].map((share) => (
          <span>{dateTime(start + share * bars * bucket_ms)}</span>
        ))}
      </div>
      <p class="reading">{current && describe(current.key, current.totals)}</p>
    </figure>
  );
}
