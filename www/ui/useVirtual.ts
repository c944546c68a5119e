/** Shows a few rows of a long list of equal heights, also of one that is taller than a browser lets a box be. */
import type { CSSProperties, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Firefox gives up at about 17 million pixels. In a longer list, a pixel of scrolling stands for several. */
const TALLEST = 15_000_000;

/** Rows beyond each edge, since the browser scrolls ahead of the script. */
const SPARE_ROWS = 8;

/** An element that scrolls. */
export interface Scroller {
  ref: RefObject<HTMLDivElement | null>;
  top: number;
  width: number;
  height: number;
  measure(): void;
}

/** `heading` is the height of a row that sticks to the top, which the rest scrolls under. */
export function useScroller(heading = 0): Scroller {
  const ref = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState({ top: 0, width: 0, height: 0 });

  function measure(): void {
    const element = ref.current;
    if (element) setBox({ top: element.scrollTop, width: element.clientWidth, height: element.clientHeight - heading });
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (ref.current) observer.observe(ref.current);
    ref.current?.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => observer.disconnect();
  }, []);

  return { ref, ...box, measure };
}

export interface Virtual {
  /** For the scroller's child, which holds the rows. */
  style: CSSProperties;
  /** The rows to render. */
  indices: number[];
  /** Scrolls to put a row near the top, or as little as will show it. */
  reveal(index: number, where?: "top" | "nearest"): void;
}

/** With `follows`, a list that is scrolled to its end stays there as it grows. */
export function useVirtual(scroller: Scroller, count: number, rowHeight: number, follows = false): Virtual {
  const { ref, top, height, measure } = scroller;
  const full = count * rowHeight;
  const shown = Math.min(full, TALLEST);
  const stretch = full > shown ? (full - height) / (shown - height) : 1;
  const shownBefore = useRef(0);

  useLayoutEffect(() => {
    const element = ref.current;
    const wasAtEnd = element && element.scrollTop + height >= shownBefore.current - rowHeight / 2;
    if (follows && wasAtEnd) element.scrollTop = shown;
    shownBefore.current = shown;
    measure();
  }, [shown]);

  const offset = Math.max(0, Math.min(top, shown - height));
  const firstInView = Math.floor((offset * stretch) / rowHeight);
  const first = Math.max(0, firstInView - (stretch > 1 ? 0 : SPARE_ROWS));
  const end = Math.min(count, firstInView + Math.ceil(height / rowHeight) + SPARE_ROWS);

  return {
    style: { height: `${shown}px`, paddingTop: `${Math.max(0, first * rowHeight - offset * (stretch - 1))}px` },
    indices: Array.from({ length: end - first }, (_, at) => first + at),
    reveal(index, where = "nearest") {
      const element = ref.current;
      if (!element) return;
      const [atTop, now] = [index * rowHeight, element.scrollTop * stretch];
      const nearest = Math.min(atTop, Math.max(now, atTop + rowHeight - height));
      element.scrollTop = (where === "top" ? atTop - 3 * rowHeight : nearest) / stretch;
      measure();
    },
  };
}
