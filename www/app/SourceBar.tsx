import type { JSX } from "preact";
import type { Catalogue } from "../../pkg/records/viewer.js";
import { type Connection, LIVE } from "../protocol.js";
import { dateTime, sessionName } from "../ui/format.js";
import { IconButton } from "../ui/Icon.js";
import { pickFiles } from "../ui/pickFiles.js";
import { Select } from "../ui/Select.js";
import type { Go, Route } from "./route.js";
import { isServed } from "./server.js";
import type { Library } from "./useLibrary.js";

const CONNECTIONS: Record<Connection, string> = {
  connecting: "Connecting",
  streaming: "Live",
  polling: "Polling",
  offline: "Reconnecting",
  unauthorized: "Locked",
};

interface Props {
  route: Route;
  go: Go;
  library: Library;
  catalogue: Catalogue | undefined;
  connection: Connection;
}

/** Chooses what is shown, and moves files in and out. */
export function SourceBar({ route: { source, session }, go, library, catalogue, connection }: Props): JSX.Element {
  const imports = library.imports ?? [];
  const sources = [...(isServed ? [{ id: LIVE, name: "This server" }] : []), ...imports];
  const sessions = (catalogue?.sessions ?? []).toReversed();
  const isImport = source !== undefined && source !== LIVE;
  return (
    <div class="sources">
      {isServed && (
        <output class={`connection ${connection}`} aria-label="Connection">
          {CONNECTIONS[connection]}
        </output>
      )}
      {imports.length > 0 && (
        <Select
          label="Source"
          options={sources.map(({ id, name }) => [id, name])}
          value={source}
          onChange={(source) => go({ source, session: undefined, call: undefined })}
        />
      )}
      {sessions.length > 1 && (
        <Select
          label="Session"
          options={[
            [undefined, "All sessions"],
            ...sessions.map(({ id, agent, first_at, turns }): [string, string] => [
              id,
              [sessionName(id, agent), dateTime(first_at), turns[0]?.prompt?.slice(0, 60)].filter(Boolean).join(" · "),
            ]),
          ]}
          value={session}
          onChange={(session) => go({ session, call: undefined })}
        />
      )}
      <IconButton icon="import" label="Import files" onClick={() => pickFiles(library.open)} />
      {source && sessions.length > 0 && (
        <IconButton
          icon="export"
          label={session === undefined && sessions.length > 1 ? "Export all sessions" : "Export this session"}
          onClick={() => library.save(source, session)}
        />
      )}
      {isImport && <IconButton icon="remove" label="Remove this import" onClick={() => library.remove(source)} />}
      {imports.length > 1 && <IconButton icon="clear" label="Remove all imports" onClick={() => library.remove()} />}
    </div>
  );
}
