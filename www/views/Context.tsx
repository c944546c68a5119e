import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { core } from "../app/client.js";
import type { ViewProps } from "../app/props.js";
import { useAnswer } from "../app/useAnswer.js";
import { Changed, DiffBody } from "../call/DiffView.js";
import type { SentBlock } from "../protocol.js";
import { visible } from "../text/layout.js";
import { counted, dateTime, sessionName, turnName } from "../ui/format.js";
import { CopyButton } from "../ui/Icon.js";

/** The latest blocks start open. The rest are rendered only when opened. */
const OPEN_BLOCKS = 3;

/** A block is sent as a session starts, and whenever its history has begun anew. */
function when({ scope }: SentBlock, isFirst: boolean): string {
  if (!scope || (isFirst && scope === "t1/i1/f1")) return "At the start";
  return `In ${turnName(scope.split("/")[0] ?? "").toLowerCase()}`;
}

function Change({
  block,
  isFirst,
  startsOpen,
}: {
  block: SentBlock;
  isFirst: boolean;
  startsOpen: boolean;
}): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <b class="title">{when(block, isFirst)}</b>
        <Changed diffs={[block.change]} />
        <span class="dim">{dateTime(block.at)}</span>
      </summary>
      {isOpen && <DiffBody diff={block.change} />}
    </details>
  );
}

/** The `<context>` blocks that a session's model was given. */
export function Context({ source, catalogue, route }: ViewProps): JSX.Element {
  const given = catalogue.sessions.filter(({ contexts }) => contexts.length > 0);
  const session = route.session ?? given.sort((one, other) => other.last_at - one.last_at)[0]?.id ?? "";
  const { agent, contexts } = catalogue.sessions.find(({ id }) => id === session) ?? {};
  const { value: blocks, error } = useAnswer(() => core.contexts(source, session), [contexts?.[0]?.at, session]);
  const [isIndented, setIndented] = useState(true);
  const latest = blocks?.at(-1);
  if (!blocks) return <p class="empty">{error ?? "Loading…"}</p>;
  if (!latest) {
    return (
      <p class="empty">
        The model was given no <code>&lt;context&gt;</code> block, as far as these records say. It gets one at a
        session's start and after each compaction if the setting <code>context</code> is on.
      </p>
    );
  }
  return (
    <div class="compare">
      <div class="pane">
        <div class="pane-title">
          <h2>Last block sent</h2>
          <span class="dim">
            {sessionName(session, agent)}, {when(latest, blocks.length === 1).toLowerCase()}
          </span>
          <label>
            <input type="checkbox" checked={isIndented} onChange={() => setIndented(!isIndented)} />
            Indent
          </label>
          <CopyButton label="Copy the context block" text={latest.block} />
        </div>
        {latest.gone.length > 0 && (
          <p class="dropped">
            {counted(latest.gone.length, "original")} that it lists can no longer be fetched: {latest.gone.join(", ")}.
          </p>
        )}
        <section class="sheet" aria-label="Last block sent" tabIndex={0}>
          <pre class="bare">{visible(isIndented ? latest.indented : latest.block)}</pre>
        </section>
      </div>
      <div class="pane">
        <div class="pane-title">
          <h2>Each block, against the one before</h2>
        </div>
        <section class="changes" aria-label="Each block">
          {blocks.toReversed().map((block, at) => (
            <Change
              key={`${session} ${block.at}`}
              block={block}
              isFirst={block === blocks[0]}
              startsOpen={at < OPEN_BLOCKS}
            />
          ))}
        </section>
      </div>
    </div>
  );
}
