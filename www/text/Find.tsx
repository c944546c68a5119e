import type { ComponentChild, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { whole } from "../ui/format.js";

/** More than anyone steps through. */
const MAX_MATCHES = 10_000;

export interface Finder {
  query: string;
  /** Where each match starts. */
  starts: number[];
  /** Which of them the reader is at. */
  at: number;
  /** `text`, which starts at `offset`, with its matches pointed out. */
  highlighted(text: string, offset: number | undefined): ComponentChild;
  move(query: string, at: number): void;
}

/** Finds in all of a text, in any case. The browser's own find sees only the rows in view. */
export function useFinder(text: string): Finder {
  const [{ query, at: asked }, setState] = useState({ query: "", at: 0 });
  const pattern = useMemo(() => new RegExp(`(${query.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")})`, "giu"), [query]);
  const starts = useMemo(() => {
    const found: number[] = [];
    for (const { index } of query ? text.matchAll(pattern) : []) if (found.push(index) === MAX_MATCHES) break;
    return found;
  }, [text, pattern]);
  const at = (asked + starts.length) % (starts.length || 1);

  function highlighted(part: string, offset = Number.NaN): ComponentChild {
    let end = offset;
    return (query ? part.split(pattern) : [part]).map((piece, index) => {
      end += piece.length;
      return index % 2 ? (
        <span class={end - piece.length === starts[at] ? "match current" : "match"}>{piece}</span>
      ) : (
        piece
      );
    });
  }
  return { query, starts, at, highlighted, move: (query, at) => setState({ query, at }) };
}

/** Enter goes to the next match, and with Shift to the one before. */
export function Find({ finder: { query, starts, at, move }, title }: { finder: Finder; title: string }): JSX.Element {
  const count = `${whole(starts.length)}${starts.length === MAX_MATCHES ? "+" : ""}`;
  return (
    <>
      <output class="found">{query && (starts.length > 0 ? `${at + 1} of ${count}` : "No match")}</output>
      <input
        type="text"
        class="find"
        aria-label={`Find: ${title}`}
        placeholder="Find"
        value={query}
        onInput={({ currentTarget }) => move(currentTarget.value, 0)}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && move(query, at + (shiftKey ? -1 : 1))}
      />
    </>
  );
}
