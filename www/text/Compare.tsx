import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Finding } from "../../pkg/records/compress.js";
import type { Comparison, MarkedText } from "../protocol.js";
import { counted, whole } from "../ui/format.js";
import { lineAt, lineCount, type Mark, markAt, type Run } from "./layout.js";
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

interface Props {
  comparison: Comparison;
  findings: Finding[];
  /** How many there are, of which `findings` are the first. */
  masks: number;
}

/** The original beside what the model received. */
export function Compare({ comparison: { original, received }, findings, masks }: Props): JSX.Element {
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
      {masks > 0 && (
        <div class="masks">
          <span>{counted(masks, "mask")}:</span>
          {findings.map(({ rule, line }) => (
            <button type="button" class="chip" disabled={!original} onClick={() => show(line)}>
              {rule} <span class="dim">line {line}</span>
            </button>
          ))}
          {masks > findings.length && <span class="dim">and {whole(masks - findings.length)} more</span>}
        </div>
      )}
      <div class="compare">
        {original ? (
          <TextPane
            title="Original, masked"
            text={original}
            isOmitted={({ line }) => omitted?.[line] === 1}
            target={target}
          />
        ) : (
          <p class="pane empty">The original is not at hand: it has expired, was not kept, or cannot be reached.</p>
        )}
        <TextPane
          title="What the model received"
          text={received}
          runs={runs}
          isOmitted={({ text }) => text !== received}
          opened={opened ?? []}
          onToggle={original && toggle}
        />
      </div>
    </>
  );
}
