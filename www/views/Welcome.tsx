import type { JSX, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { connect, isServed } from "../app/server.js";
import type { Library } from "../app/useLibrary.js";
import { pickFiles } from "../ui/pickFiles.js";

/** What stands in for a view while there is nothing to show. */
export function Welcome({ library, onTry }: { library: Library; onTry(): void }): JSX.Element {
  return (
    <section class="sheet welcome" aria-label="Getting started">
      <div>
        <h2>See what the agent did, and what the model saw</h2>
        <h3>Connect an agent</h3>
        <pre>{`toolweir setup claude${isServed ? "" : "\ntoolweir view"}`}</pre>
        <p class="dim">
          {isServed
            ? "Then start a new session. Its calls appear here as they happen."
            : "This page has no server. The second command opens one that follows your sessions as they happen."}
        </p>
        <h3>Or look at a past session</h3>
        <p class="dim">
          Drop an agent's transcript (such as a <code>.jsonl</code> file under <code>~/.claude/projects</code>) to see
          what toolweir would have saved and masked. A journal, a file of hook events or an export works too. Files are
          read in this browser, and only masked text is kept.
        </p>
        <p class="actions">
          <button type="button" class="primary" onClick={library.openExample}>
            Open the recorded example
          </button>
          <button type="button" onClick={() => pickFiles(library.open)}>
            Choose files…
          </button>
          <button type="button" onClick={onTry}>
            Paste some output
          </button>
        </p>
      </div>
    </section>
  );
}

export function TokenForm(): JSX.Element {
  const [isRefused, setRefused] = useState(false);
  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    // A header cannot hold other characters, and no token has them.
    const token = String(new FormData(event.currentTarget).get("token")).replace(/[^!-~]/g, "");
    setRefused(false);
    void connect(token).then((isAccepted) => setRefused(!isAccepted));
  }
  return (
    <form class="sheet welcome" onSubmit={submit}>
      <div>
        <h2>This server needs its token</h2>
        <p class="dim">
          It is the value of <code>TOOLWEIR_TOKEN</code> where the server runs. This tab keeps it until it is closed.
        </p>
        <p class="actions">
          <input type="password" name="token" aria-label="Token" autocomplete="off" required />
          <button type="submit" class="primary">
            Connect
          </button>
        </p>
        <p role="status">{isRefused && "The server refused that token."}</p>
      </div>
    </form>
  );
}
