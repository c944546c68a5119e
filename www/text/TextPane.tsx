import type { ComponentChild, JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { MarkedText } from "../protocol.js";
import { counted } from "../ui/format.js";
import { CopyButton } from "../ui/Icon.js";
import { useScroller, useVirtual } from "../ui/useVirtual.js";
import { layOut, lineCount, type Mark, piecesOf, type Run, type TextRow, visible } from "./layout.js";

/** As in `styles/text.css`. */
const ROW_HEIGHT = 17;

/** The padding of the number and of the text, in characters. */
const MARGIN_COLUMNS = 4;
const FEWEST_COLUMNS = 20;

function characterWidth(element: HTMLElement | null): number {
  const context = document.createElement("canvas").getContext("2d");
  if (!element || !context) return 1;
  const { fontSize, fontFamily } = getComputedStyle(element);
  context.font = `${fontSize} ${fontFamily}`;
  return context.measureText("0").width;
}

interface Props {
  title: string;
  text: MarkedText;
  /** What to show, if not just the text's own lines. */
  runs?: Run[];
  isOmitted?(row: TextRow): boolean;
  /** The indices of the markers that are open. */
  opened?: number[];
  /** Without this, no marker can be opened. */
  onToggle?(mark: Mark): void;
  /** A line to scroll to and point out, from 1. A new object scrolls again. */
  target?: { line: number };
}

/** A text of any size, with its masks and markers. */
export function TextPane({ title, text, runs, isOmitted, opened, onToggle, target }: Props): JSX.Element {
  const scroller = useScroller();
  const shown = useMemo(() => runs ?? [{ text, from: 0, to: lineCount(text) }], [text, runs]);
  const digits = String(shown.reduce((most, { to }) => Math.max(most, to), 100)).length;
  const unit = useMemo(() => characterWidth(scroller.ref.current), [scroller.ref.current]);
  const columns = Math.max(FEWEST_COLUMNS, Math.floor(scroller.width / unit) - digits - MARGIN_COLUMNS);
  const layout = useMemo(() => layOut(scroller.width ? shown : [], columns), [shown, columns, scroller.width > 0]);
  const { style, indices, reveal } = useVirtual(scroller, layout.count, ROW_HEIGHT);

  useLayoutEffect(() => target && reveal(layout.rowOf(text, target.line - 1), "top"), [target]);

  function piece(content: string, mark: Mark | undefined): ComponentChild {
    if (!mark) return content;
    if (mark.first === 0) return <mark title="A credential was masked here">{content}</mark>;
    if (!onToggle) return <span class="marker">{content}</span>;
    return (
      <button type="button" class="marker" aria-expanded={opened?.includes(mark.index)} onClick={() => onToggle(mark)}>
        {content}
      </button>
    );
  }

  function line(index: number): JSX.Element | undefined {
    const row = layout.row(index);
    if (!row) return undefined;
    const classes = ["line", isOmitted?.(row) && "omitted", row.line + 1 === target?.line && "target"];
    return (
      <div key={index} class={classes.filter(Boolean).join(" ")} data-number={row.isWrapped ? "" : row.line + 1}>
        {piecesOf(row).map(({ text, mark }) => piece(visible(text), mark))}
      </div>
    );
  }

  return (
    <div class="pane">
      <div class="pane-title">
        <h3>{title}</h3>
        <span class="dim">{counted(lineCount(text), "line")}</span>
        <CopyButton label={`Copy: ${title}`} text={text.text} />
      </div>
      <section class="text" aria-label={title} tabIndex={0} ref={scroller.ref}>
        <div class="rows" style={{ ...style, "--digits": digits }}>
          {indices.map(line)}
        </div>
      </section>
    </div>
  );
}
