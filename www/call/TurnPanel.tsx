import type { JSX } from "preact";
import type { Leak } from "../../pkg/records/journal.js";
import { core } from "../app/client.js";
import { useAnswer } from "../app/useAnswer.js";
import { visible } from "../text/layout.js";
import { turnName } from "../ui/format.js";
import { IconButton } from "../ui/Icon.js";
import { Markdown } from "./Markdown.js";

interface Props {
  source: string;
  session: string;
  turn: number;
  revision: number;
  /** Of every session. */
  leaks: Leak[];
  onClose(): void;
}

/** What the user asked in a turn, and what the model answered. */
export function TurnPanel({ source, session, turn: at, revision, leaks, onClose }: Props): JSX.Element {
  const turn = useAnswer(() => core.turns(source, session), [source, session, revision]).value?.[at];
  return (
    <section class="panel" aria-label="Turn">
      <div class="bar">
        <h2>{turn && turnName(turn.scope)}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {leaks
        .filter((leak) => leak.session === session && leak.scope?.startsWith(`${turn?.scope}/`))
        .map(({ message }) => (
          <p class="dropped leak">{visible(message)} It is masked only here.</p>
        ))}
      <section class="sheet" aria-label="Prompt and answer" tabIndex={0}>
        <h3>Prompt</h3>
        <p class="prose">{visible(turn?.prompt ?? "None was recorded.")}</p>
        <h3>Answer</h3>
        <Markdown text={turn?.answer ?? (turn?.ended_at ? "None was recorded." : "The turn has not ended.")} />
      </section>
    </section>
  );
}
