import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Bill } from "../../pkg/records/journal.js";
import { percent, toneOf, whole } from "../ui/format.js";

/** Only a start: prices differ by model, and change. */
const DOLLARS_A_MILLION = "3";

const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumFractionDigits: 3 });

/** What the savings come to in money. `src/journal/bill.rs` has the figures that the last paragraph gives. */
export function BillView({ bill: { without, saved, fetches, added, net } }: { bill: Bill }): JSX.Element {
  const [price, setPrice] = useState(DOLLARS_A_MILLION);
  const money = (tokens: number): string => DOLLARS.format((tokens * Math.max(0, Number(price))) / 1e6);
  return (
    <section aria-label="On the bill" class="bill">
      <h2>On the bill</h2>
      <p>
        <b class={toneOf(net)}>
          About {money(Math.abs(net))} {net < 0 ? "more" : "less"}
        </b>
        , or {percent(Math.abs(net) / (without || 1))} of the {money(without)} that tools' results would have cost:{" "}
        {money(saved)} saved, {money(fetches)} spent on fetches, and {money(added)} on what toolweir adds. That is as
        much as {whole(Math.abs(net))} input tokens.
      </p>
      <label>
        Dollars for a million input tokens
        <input
          type="number"
          min="0"
          step="any"
          value={price}
          onInput={({ currentTarget }) => setPrice(currentTarget.value)}
        />
      </label>
      <p class="dim">
        This assumes a prompt cache that never expires: a result costs 1.25 times its tokens once, and 0.1 times at each
        later step of the model, until a compaction. A fetch costs a step of its own, over 20,000 other tokens. The get
        tool's definition, 250 tokens, is in every request. Outside a session, a result is paid for once. The model is
        taken to do the same with toolweir as without.
      </p>
    </section>
  );
}
