import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Totals } from "../../pkg/records/journal.js";
import type { TreeQuery } from "../protocol.js";
import { compact, counted } from "../ui/format.js";
import { Select } from "../ui/Select.js";

export type Filters = Omit<TreeQuery, "session" | "collapsed">;

interface Props {
  filters: Filters;
  tools: string[];
  /** Over the calls that match. */
  totals: Totals | undefined;
  /** How many originals are gone, out of reach, or too much to hold. */
  unsearched: number;
  onChange(filters: Filters): void;
}

export function FilterBar({ filters, tools, totals, unsearched, onChange }: Props): JSX.Element {
  const search = useRef<HTMLInputElement>(null);

  useEffect(() => {
    function focus(event: KeyboardEvent): void {
      if (event.key !== "/" || (event.target as Element).matches("[type=search], .find")) return;
      event.preventDefault();
      search.current?.select();
    }
    addEventListener("keydown", focus);
    return () => removeEventListener("keydown", focus);
  }, []);

  const check = (name: "failed" | "masked" | "leaked", label: string): JSX.Element => (
    <label>
      <input
        type="checkbox"
        checked={filters[name] === true}
        onChange={({ currentTarget }) => onChange({ ...filters, [name]: currentTarget.checked })}
      />
      {label}
    </label>
  );

  return (
    <search class="bar filters">
      <input
        ref={search}
        type="search"
        aria-label="Search calls"
        placeholder="Search  ( / )"
        value={filters.search ?? ""}
        onInput={({ currentTarget }) => onChange({ ...filters, search: currentTarget.value })}
      />
      <Select
        label="Tool"
        options={[[undefined, "All tools"], ...tools.map((tool): [string, string] => [tool, tool])]}
        value={filters.tool}
        onChange={(tool) => onChange({ ...filters, tool })}
      />
      {check("failed", "Failed")}
      {check("masked", "Masked")}
      {check("leaked", "Leaked")}
      {unsearched > 0 && <span class="dim">{counted(unsearched, "original")} could not be searched.</span>}
      {totals && (
        <span class="dim sums">
          {counted(totals.calls, "call")} · {compact(totals.tokens_before)} → {compact(totals.tokens_after)} tokens
          {totals.tokens_fetched > 0 && `, ${compact(totals.tokens_fetched)} fetched back`} ·{" "}
          {counted(totals.masks, "mask")}
        </span>
      )}
    </search>
  );
}
