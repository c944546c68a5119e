import type { ComponentChild, JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Exposure, Sighting } from "../../pkg/records/redact.js";
import type { MarkedText } from "../protocol.js";
import { counted } from "../ui/format.js";
import { CopyButton } from "../ui/Icon.js";
import { useScroller, useVirtual } from "../ui/useVirtual.js";
import { Find, useFinder } from "./Find.js";
import { layOut, lineCount, type Mark, type Piece, piecesOf, type Run, type TextRow, visible } from "./layout.js";
import { secretBehind } from "./masks.js";

/** As in `styles/text.css`. */
const ROW_HEIGHT = 17;

/** The padding of the number and of the text, in characters. */
const MARGIN_COLUMNS = 4;
const FEWEST_COLUMNS = 20;

const EXPOSURES: Record<Exposure, string> = {
  masked: "The model got this mask",
  known: "The model has the value: only this copy is masked",
  leaked: "The model got the credential: only this copy is masked",
};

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
  firstLine: number;
  secrets: Sighting[];
  /** The address of the call that a marker refers to, by its index. */
  earlier?: Map<number, string>;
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
export function TextPane(props: Props): JSX.Element {
  const { title, text, firstLine, secrets, earlier, runs, isOmitted, opened, onToggle, target } = props;
  const [scroller, finder] = [useScroller(), useFinder(text.text)];
  const shown = useMemo(() => runs ?? [{ text, from: 0, to: lineCount(text) }], [text, runs]);
  const digits = String(shown.reduce((most, { to }) => Math.max(most, to + firstLine), 100)).length;
  const unit = useMemo(() => characterWidth(scroller.ref.current), [scroller.ref.current]);
  const columns = Math.max(FEWEST_COLUMNS, Math.floor(scroller.width / unit) - digits - MARGIN_COLUMNS);
  const layout = useMemo(() => layOut(scroller.width ? shown : [], columns), [shown, columns, scroller.width > 0]);
  const { style, indices, reveal } = useVirtual(scroller, layout.count, ROW_HEIGHT);

  const match = finder.starts[finder.at];
  useLayoutEffect(() => target && reveal(layout.rowOf(text, text.lineStarts[target.line - 1] ?? 0), "top"), [target]);
  useLayoutEffect(
    () => (match === undefined ? undefined : reveal(layout.rowOf(text, match), "top")),
    [match, finder.query],
  );

  function piece(row: TextRow, { text: own, start, mark }: Piece): ComponentChild {
    const content = finder.highlighted(visible(own), row.text === text ? start : undefined);
    if (!mark) return content;
    if (mark.first === 0) {
      const exposure = secretBehind(row.text.text.slice(mark.start, mark.end), secrets)?.exposure ?? "masked";
      return (
        <mark class={exposure} title={EXPOSURES[exposure]}>
          {content}
        </mark>
      );
    }
    const link = start + own.length === mark.end ? earlier?.get(mark.index) : undefined;
    return (
      <>
        {onToggle ? (
          <button
            type="button"
            class="marker"
            aria-expanded={opened?.includes(mark.index)}
            onClick={() => onToggle(mark)}
          >
            {content}
          </button>
        ) : (
          <span class="marker">{content}</span>
        )}
        {link && (
          <a class="earlier" href={link}>
            earlier call
          </a>
        )}
      </>
    );
  }

  function line(index: number): JSX.Element | undefined {
    const row = layout.row(index);
    if (!row) return undefined;
    const classes = ["line", isOmitted?.(row) && "omitted", row.line + 1 === target?.line && "target"];
    return (
      <div
        key={index}
        class={classes.filter(Boolean).join(" ")}
        data-number={row.isWrapped ? "" : row.line + firstLine}
      >
        {piecesOf(row).map((each) => piece(row, each))}
      </div>
    );
  }

  return (
    <div class="pane">
      <div class="pane-title">
        <h3>{title}</h3>
        <span class="dim">{counted(lineCount(text), "line")}</span>
        <Find finder={finder} title={title} />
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
