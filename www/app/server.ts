/** The page's tie to the server that served it, if one did. */
import { useEffect, useState } from "preact/hooks";
import type { Connection } from "../protocol.js";
import { core, onNews } from "./client.js";

export const isServed = document.documentElement.dataset.served === "true";

const TOKEN_KEY = "toolweir-token";

/** However fast records come, the views ask for them no more often than this. */
const REFRESH_MS = 150;

/** Says whether the server accepts the token. */
export function connect(token?: string): Promise<boolean> {
  try {
    if (token) sessionStorage.setItem(TOKEN_KEY, token);
    else token = sessionStorage.getItem(TOKEN_KEY) ?? undefined;
  } catch {
    // Where a browser allows no storage, a reload asks for the token again.
  }
  return core.connect(location.href, token);
}

/** A fragment is never sent, but it would stay in the history and in copied links. */
function takeToken(): string | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const token = fields.get("token") ?? undefined;
  fields.delete("token");
  if (token) history.replaceState(null, "", `#${fields}`);
  return token;
}

/** `revision` grows when the journal has. */
export function useServer(): { connection: Connection; revision: number } {
  const [connection, setConnection] = useState<Connection>("connecting");
  const [revision, setRevision] = useState(0);

  useEffect(() => {
    let isDue = false;
    let last: Connection | undefined;
    function refresh(): void {
      isDue = false;
      setRevision((count) => count + 1);
      // With the revision, so that no view takes what it has for all that there is.
      if (last) setConnection(last);
    }
    if (isServed) void connect(takeToken());
    return onNews((news) => {
      // What could not be fetched while the server was away is asked for again.
      const isBack = news.news === "connection" && news.connection !== last;
      if (news.news === "connection") last = news.connection;
      if ((news.news !== "changed" && !isBack) || isDue) return;
      isDue = true;
      setTimeout(refresh, REFRESH_MS);
    });
  }, []);

  return { connection, revision };
}
