import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { LIVE } from "../protocol.js";
import { Timeline } from "../timeline/Timeline.js";
import { counted } from "../ui/format.js";
import { IconButton } from "../ui/Icon.js";
import { Tabs } from "../ui/Tabs.js";
import { Context } from "../views/Context.js";
import { Savings } from "../views/Savings.js";
import { Secrets } from "../views/Secrets.js";
import { BLANK_TRIAL, TryIt } from "../views/TryIt.js";
import { TokenForm, Welcome } from "../views/Welcome.js";
import { core } from "./client.js";
import { DropTarget } from "./DropTarget.js";
import { useRoute, VIEWS } from "./route.js";
import { SourceBar } from "./SourceBar.js";
import { isServed, useServer } from "./server.js";
import { useAnswer } from "./useAnswer.js";
import { useLibrary } from "./useLibrary.js";

const SOURCE_VIEWS = { timeline: Timeline, secrets: Secrets, savings: Savings, context: Context };

export function App(): JSX.Element {
  const [asked, go] = useRoute();
  const server = useServer();
  const library = useLibrary(go);
  const [trial, setTrial] = useState(BLANK_TRIAL);
  const { imports, notice } = library;

  const known = imports?.find(({ id }) => id === asked.source)?.id;
  const source = imports && (known ?? (isServed ? LIVE : imports.at(-1)?.id));
  const revision = source === LIVE ? server.revision : 0;
  const loaded = useAnswer(
    async () => (source ? { source, ...(await core.catalogue(source)) } : undefined),
    [source, revision],
  );
  const catalogue = loaded.value?.source === source ? loaded.value : undefined;
  const session = catalogue?.sessions.find(({ id }) => id === asked.session)?.id;
  const route = { ...asked, source, session };

  const isLoading = source === LIVE && server.connection === "connecting";
  const isReplay = imports?.find(({ id }) => id === source)?.format === "transcript";
  const leaks = catalogue?.leaks.filter((leak) => session === undefined || leak.session === session).length ?? 0;

  function content(): JSX.Element | null {
    if (route.view === "try") return <TryIt input={trial} onChange={setTrial} connection={server.connection} />;
    if (source === LIVE && server.connection === "unauthorized") return <TokenForm />;
    if (loaded.error) return <p class="empty">This source could not be read: {loaded.error}</p>;
    if (source && catalogue?.sessions.length) {
      const View = SOURCE_VIEWS[route.view];
      return <View key={source} {...{ source, revision, isLoading, isReplay, catalogue, route, go }} />;
    }
    const isWaiting = !imports || (loaded.isStale && !catalogue) || isLoading;
    return isWaiting ? <p class="empty">Loading…</p> : <Welcome library={library} onTry={() => go({ view: "try" })} />;
  }

  return (
    <DropTarget onFiles={library.open}>
      <header class="bar top">
        <h1>toolweir</h1>
        <Tabs label="Views" id="view" names={VIEWS} selected={route.view} onSelect={(view) => go({ view })} />
        {leaks > 0 && (
          <button type="button" class="leaks" onClick={() => go({ view: "secrets" })}>
            {counted(leaks, "leak")}
          </button>
        )}
        <SourceBar {...{ route, go, library, catalogue }} connection={server.connection} />
      </header>
      <main>
        <div role="status" class={notice && `notice ${notice.tone}`}>
          {notice && <span>{notice.text}</span>}
          {notice?.undo && (
            <button type="button" onClick={notice.undo}>
              Undo
            </button>
          )}
          {notice && <IconButton icon="close" label="Dismiss" onClick={library.dismiss} />}
        </div>
        <div class="view" role="tabpanel" id="view" aria-label={VIEWS[route.view]}>
          {content()}
        </div>
      </main>
    </DropTarget>
  );
}
