import type { JSX, TargetedKeyboardEvent, TargetedMouseEvent } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { OutlineLine } from "../../pkg/records/viewer.js";
import { core } from "../app/client.js";
import { useAnswer } from "../app/useAnswer.js";
import { LIVE, type Located, type TreeQuery } from "../protocol.js";
import { useScroller, useVirtual } from "../ui/useVirtual.js";
import { COLUMNS, LineView } from "./LineView.js";

/** As in `styles/timeline.css`. */
const ROW_HEIGHT = 22;

/** Lines are asked for in blocks of this many, one block ahead on each side, so that scrolling seldom waits. */
const BLOCK = 50;

interface Props {
  source: string;
  revision: number;
  query: TreeQuery;
  /** The latest query for which the selection has been found. */
  settled: TreeQuery;
  /** How many lines the tree has. */
  count: number;
  selected: Located | undefined;
  onSelect(located: Located): void;
  onToggle(key: string): void;
}

/** Sessions, turns and calls. Only the lines in view are asked for and rendered. */
export function Tree({ source, revision, query, settled, count, selected, onSelect, onToggle }: Props): JSX.Element {
  const scroller = useScroller(ROW_HEIGHT);
  const { style, indices: wanted, reveal } = useVirtual(scroller, count, ROW_HEIGHT, source === LIVE && !selected);
  const top = wanted[0] ?? 0;
  const from = Math.max(0, Math.floor(top / BLOCK) - 1) * BLOCK;
  const to = (Math.ceil((wanted.at(-1) ?? 0) / BLOCK) + 1) * BLOCK;
  const edition = useMemo(() => ({}), [revision, query]);
  const ask = async () => ({ ...(await core.page(source, query, from, to - from)), top, edition });
  const page = useAnswer(ask, [edition, from, to]).value;
  const lineAt = (index: number): OutlineLine | undefined => page?.lines[index - page.offset];

  // A dragged scroll bar is always ahead of the answers. The latest one stands in, or the list would stay blank.
  const lag = page && !wanted.some(lineAt) ? page.top - top : 0;
  const indices = wanted.map((index) => index + lag);

  // Folding a line elsewhere is no reason to scroll.
  const filters = JSON.stringify({ ...settled, collapsed: undefined });
  useLayoutEffect(() => selected && reveal(selected.index), [selected?.line.key, filters, count > 0, scroller.height]);

  async function moveTo(place: number): Promise<void> {
    const index = Math.max(0, Math.min(place, count - 1));
    const line = lineAt(index) ?? (await core.page(source, query, index, 1)).lines[0];
    if (line) onSelect({ index, line });
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [at, screen] = [selected?.index ?? -1, Math.floor(scroller.height / ROW_HEIGHT)];
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: screen, PageUp: -screen, Home: -count, End: count };
    const step = steps[event.key as keyof typeof steps];
    const expanded = selected?.line.expanded;
    if (step) void moveTo(at + step);
    else if (!selected || !["ArrowLeft", "ArrowRight", "Enter", " "].includes(event.key)) return;
    else if (event.key === "ArrowLeft" && !expanded) void moveTo(selected.line.parent ?? at);
    else if (event.key === "ArrowRight" && expanded) void moveTo(at + 1);
    else if (expanded !== null) onToggle(selected.line.key);
    event.preventDefault();
  }

  function onClick({ target }: TargetedMouseEvent<HTMLElement>): void {
    const index = Number((target as Element).closest("[role=row]")?.ariaRowIndex) - 2;
    const line = lineAt(index);
    if (!line) return;
    if ((target as Element).matches(".twisty:not(.none)")) onToggle(line.key);
    else onSelect({ index, line });
  }

  const isChosen = (index: number): boolean => selected !== undefined && lineAt(index)?.key === selected.line.key;
  const active = indices.find(isChosen);
  return (
    <div
      class="tree"
      role="treegrid"
      aria-label="Calls"
      aria-rowcount={count + 1}
      aria-activedescendant={active === undefined ? undefined : `line-${active}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onClick={onClick}
      ref={scroller.ref}
    >
      <div class="head" role="row" aria-rowindex={1}>
        {Object.entries(COLUMNS).map(([column, title]) => (
          <div role="columnheader" class={`c-${column}`}>
            {title}
          </div>
        ))}
      </div>
      <div class="rows" role="rowgroup" style={style}>
        {indices.map((index) => (
          <TreeRow
            key={index}
            index={index}
            line={lineAt(index)}
            edition={page?.edition}
            isSelected={isChosen(index)}
          />
        ))}
      </div>
    </div>
  );
}

interface RowProps {
  index: number;
  line: OutlineLine | undefined;
  /** Stays the same while scrolling brings new copies of the same lines. */
  edition: unknown;
  isSelected: boolean;
}

function TreeRow({ index, line, edition, isSelected }: RowProps): JSX.Element {
  const cells = useMemo(() => line && <LineView line={line} />, [line?.key, edition]);
  if (!line) return <div class="waiting" />;
  return (
    <div
      role="row"
      id={`line-${index}`}
      class={line.row?.state ?? (line.turn === null ? "session" : "turn")}
      aria-rowindex={index + 2}
      aria-level={line.depth + 1}
      aria-expanded={line.expanded ?? undefined}
      aria-selected={isSelected}
    >
      {cells}
    </div>
  );
}
