import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { core } from "../app/client.js";
import type { ViewProps } from "../app/props.js";
import { hashOf } from "../app/route.js";
import { useAnswer } from "../app/useAnswer.js";
import { CallPanel } from "../call/CallPanel.js";
import { TurnPanel } from "../call/TurnPanel.js";
import type { Located } from "../protocol.js";
import { Split } from "../ui/Split.js";
import { FilterBar, type Filters } from "./FilterBar.js";
import { Tree } from "./Tree.js";

/** A call's key is its UUID; a session's or a turn's has no dash. */
const isCall = (key: string): boolean => key.includes("-");

export function Timeline({ source, revision, isLoading, catalogue, route, go }: ViewProps): JSX.Element {
  const { session, call: key } = route;
  const [filters, setFilters] = useState<Filters>({});
  const [collapsed, setCollapsed] = useState<string[]>([]);
  const query = useMemo(() => ({ ...filters, session, collapsed }), [filters, session, collapsed]);
  const { value: outline, error, isStale } = useAnswer(() => core.page(source, query, 0, 0), [source, revision, query]);

  // The line that was just chosen stands in until the core has found it, so that no key press acts on the one before.
  const [chosen, setChosen] = useState<Located>();
  const found = useAnswer(async () => (key ? core.locate(source, query, key) : undefined), [revision, query, key]);
  const selected = [found.value, found.isStale ? chosen : undefined].find((it) => key && it?.line.key === key);

  // The query that the count and the selection's place are both of.
  const [settled, setSettled] = useState(query);
  if (!isStale && !found.isStale && settled !== query) setSettled(query);

  function select(located: Located): void {
    setChosen(located);
    go({ source, call: located.line.key });
  }

  function close(): void {
    go({ call: undefined });
    document.querySelector<HTMLElement>(".tree")?.focus();
  }

  useEffect(() => {
    const onKey = ({ key, target }: KeyboardEvent) =>
      key === "Escape" && !(target as Element).matches("[type=search], .find") && close();
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  function panel(): JSX.Element | undefined {
    const shared = { source, revision, onClose: close };
    const linkTo = (call: string): string => new URL(hashOf({ ...route, call }), location.href).href;
    if (key && isCall(key)) return <CallPanel id={key} {...{ ...shared, linkTo, isLoading }} />;
    const line = selected?.line;
    return line && line.turn !== null ? (
      <TurnPanel session={line.session} turn={line.turn} leaks={catalogue.leaks} {...shared} />
    ) : undefined;
  }

  const toggle = (key: string): void =>
    setCollapsed((keys) => (keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]));
  const isFiltered = Object.values(filters).some(Boolean);
  const tree =
    error || outline?.count === 0 ? (
      <p class="empty">{error ?? (isFiltered ? "No call matches these filters." : "No tool has been called yet.")}</p>
    ) : (
      <Tree
        {...{ source, revision, query, settled, selected }}
        count={outline?.count ?? 0}
        onSelect={select}
        onToggle={toggle}
      />
    );

  return (
    <>
      <FilterBar
        filters={filters}
        tools={catalogue.tools}
        totals={outline?.totals}
        unsearched={outline?.unsearched ?? 0}
        onChange={setFilters}
      />
      <Split share={40} upper={tree} lower={panel()} />
    </>
  );
}
