import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Sighting } from "../../pkg/records/redact.js";
import type { Comparison, MarkedText } from "../protocol.js";
import { counted, whole } from "../ui/format.js";
import { lineAt, lineCount, type Mark, markAt, type Run } from "./layout.js";
import { chipsOf } from "./masks.js";
import { TextPane } from "./TextPane.js";

/** One byte for each line of the original: whether a marker stands for it. */
function omittedLines(original: MarkedText, received: MarkedText): Uint8Array {
  const omitted = new Uint8Array(lineCount(original));
  for (let index = 0; index < received.marks.length / 4; index++) {
    const { first, last } = markAt(received, index);
    if (first > 0) omitted.fill(1, first - 1, last);
  }
  return omitted;
}

/** What was received, with the lines of each open marker below the line that it is on. */
function withOpened(original: MarkedText, received: MarkedText, opened: number[]): Run[] {
  const runs: Run[] = [];
  let from = 0;
  for (const { start, first, last } of opened.map((index) => markAt(received, index))) {
    const [to, end] = [lineAt(received, start) + 1, Math.min(last, lineCount(original))];
    runs.push({ text: received, from, to }, { text: original, from: Math.min(first - 1, end), to: end });
    from = to;
  }
  return [...runs, { text: received, from, to: lineCount(received) }];
}

/** The address of the call that each marker refers to, by the marker's index. */
function earlierCalls(received: MarkedText, links: Map<string, string>): Map<number, string> {
  const [found, names] = [new Map<number, string>(), [...links.keys()].sort((one, other) => other.length - one.length)];
  let last: string | undefined;
  for (let index = 0; names.length > 0 && index < received.marks.length / 4; index++) {
    const { start, end } = markAt(received, index);
    const says = received.text.slice(start, end);
    if (says.includes("same as in ")) last = links.get(names.find((name) => says.includes(`same as in ${name}`)) ?? "");
    if (last && /same as (in |there)/.test(says)) found.set(index, last);
  }
  return found;
}

const MISSING = {
  gone: "The original is not at hand: it has expired, or was not kept.",
  unreachable: "The original cannot be fetched while the server is away. It will be shown when that is back.",
};

interface Props {
  comparison: Comparison;
  /** The credentials of the whole call. */
  secrets: Sighting[];
  /** The addresses of the earlier calls that markers name. */
  links?: Map<string, string>;
}

/** The original beside what the model received. */
export function Compare({ comparison, secrets, links }: Props): JSX.Element {
  const { received, firstLine } = comparison;
  const original = typeof comparison.original === "string" ? undefined : comparison.original;
  const { chips, count } = useMemo(() => chipsOf(original ?? received, secrets), [comparison]);
  const earlier = useMemo(() => links && earlierCalls(received, links), [received]);
  const [reading, setReading] = useState<{ of?: string; opened: number[]; target?: { line: number } }>({ opened: [] });
  const { opened, target } = reading.of === received.text ? reading : { opened: undefined, target: undefined };
  const omitted = useMemo(() => original && omittedLines(original, received), [original, received]);
  const runs = useMemo(() => original && withOpened(original, received, opened ?? []), [original, received, opened]);

  function show(line: number, markers = opened ?? []): void {
    setReading({ of: received.text, opened: markers, target: { line } });
  }

  function toggle({ index, first }: Mark): void {
    const others = opened?.filter((other) => other !== index) ?? [];
    show(first, opened?.includes(index) ? others : [...others, index].sort((one, other) => one - other));
  }

  return (
    <>
      {count > 0 && (
        <div class="masks">
          <span>{counted(count, "credential")}:</span>
          {chips.map(({ secret: { rule, exposure }, line }) => (
            <button type="button" class={`chip ${exposure}`} disabled={!original} onClick={() => show(line + 1)}>
              {rule} <span class="dim">line {line + firstLine}</span>
            </button>
          ))}
          {count > chips.length && <span class="dim">and {whole(count - chips.length)} more</span>}
        </div>
      )}
      <div class="compare">
        {original ? (
          <TextPane
            title="Original, masked"
            text={original}
            {...{ firstLine, secrets }}
            isOmitted={({ line }) => omitted?.[line] === 1}
            target={target}
          />
        ) : (
          <p class="pane empty">{MISSING[comparison.original as keyof typeof MISSING]}</p>
        )}
        <TextPane
          title="What the model received"
          text={received}
          {...{ firstLine, secrets, earlier }}
          runs={runs}
          isOmitted={({ text }) => text !== received}
          opened={opened ?? []}
          onToggle={original && toggle}
        />
      </div>
    </>
  );
}
