import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Turn } from "../../pkg/records/journal.js";
import { core } from "../app/client.js";
import type { ViewProps } from "../app/props.js";
import { useAnswer } from "../app/useAnswer.js";
import { Changed, DiffBody } from "../call/DiffView.js";
import { visible } from "../text/layout.js";
import { clock, sessionName, turnName } from "../ui/format.js";
import { CopyButton } from "../ui/Icon.js";

/** The latest turns start open. The rest are rendered only when opened, since a session may have thousands. */
const OPEN_TURNS = 3;

function Change({ turn, startsOpen }: { turn: Turn; startsOpen: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <b>{turnName(turn.scope)}</b>
        <span class="title">{visible(turn.prompt ?? "")}</span>
        <Changed diffs={[turn.context_change]} />
        <span class="dim">{clock(turn.started_at)}</span>
      </summary>
      {isOpen && <DiffBody diff={turn.context_change} />}
    </details>
  );
}

/** A session's `<context>` block, and what changed in it each turn. */
export function Context({ source, revision, catalogue, route }: ViewProps): JSX.Element {
  const withTurns = catalogue.sessions.filter(({ turns }) => turns.length > 0);
  const session = route.session ?? withTurns.sort((one, other) => other.last_at - one.last_at)[0]?.id ?? "";
  const { value: turns, error } = useAnswer(() => core.turns(source, session), [revision, session]);
  const [isIndented, setIndented] = useState(true);
  const latest = turns?.at(-1);
  if (!latest) return <p class="empty">{error ?? (turns && "No turn was recorded, so there is no context.")}</p>;
  const indented = `<context>\n${JSON.stringify(latest.context, null, 2)}\n</context>`;
  return (
    <div class="compare">
      <div class="pane">
        <div class="pane-title">
          <h2>Current context</h2>
          <span class="dim">
            {sessionName(session, catalogue.sessions.find(({ id }) => id === session)?.agent)},{" "}
            {latest.ended_at ? "after" : "at the start of"} {turnName(latest.scope).toLowerCase()}
          </span>
          <label>
            <input type="checkbox" checked={isIndented} onChange={() => setIndented(!isIndented)} />
            Indent
          </label>
          <CopyButton label="Copy the context block" text={latest.context_block} />
        </div>
        <section class="sheet" aria-label="Current context" tabIndex={0}>
          <pre class="bare">{visible(isIndented ? indented : latest.context_block)}</pre>
        </section>
      </div>
      <div class="pane">
        <div class="pane-title">
          <h2>What changed each turn</h2>
        </div>
        <section class="changes" aria-label="What changed each turn">
          {turns?.toReversed().map((turn, at) => (
            <Change key={`${session} ${turn.scope} ${turn.started_at}`} turn={turn} startsOpen={at < OPEN_TURNS} />
          ))}
        </section>
      </div>
    </div>
  );
}
