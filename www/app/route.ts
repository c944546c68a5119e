/** Where the reader is, kept in the address so that a reload or a link comes back to it. */
import { useEffect, useRef, useState } from "preact/hooks";

export const VIEWS = {
  timeline: "Timeline",
  secrets: "Secrets",
  savings: "Savings",
  context: "Context",
  try: "Try it",
};

export type View = keyof typeof VIEWS;

export interface Route {
  view: View;
  source?: string;
  /** Unset means every session. */
  session?: string;
  /** The selected line of the timeline. */
  call?: string;
}

export type Go = (change: Partial<Route>) => void;

/** Browsers limit how often the address may change, and a held arrow key would go past that. */
const SETTLE_MS = 120;

function read(): Route {
  const { view = "", source, session, call } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { view: Object.hasOwn(VIEWS, view) ? (view as View) : "timeline", source, session, call };
}

export function hashOf(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value !== undefined))}`;
}

export function useRoute(): [Route, Go] {
  const [route, setRoute] = useState(read);
  const followed = useRef<Route>(null);

  useEffect(() => {
    function follow(): void {
      followed.current = read();
      setRoute(followed.current);
    }
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  useEffect(() => {
    // By now the address may have moved on, as after Back was pressed twice.
    if (route === followed.current) return;
    // Only another view is a step that Back undoes.
    if (read().view !== route.view) return history.pushState(null, "", hashOf(route));
    const timer = setTimeout(() => history.replaceState(null, "", hashOf(route)), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [route]);

  return [route, (change) => setRoute((before) => ({ ...before, ...change }))];
}
