import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { State } from "../../pkg/records/activity.js";

const RING = "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11";

const PATHS = {
  import: "M8 10.5v-8M5 5.5l3-3 3 3M2.5 10v3.5h11V10",
  export: "M8 2.5v8M5 7.5l3 3 3-3M2.5 10v3.5h11V10",
  remove: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  clear: `${RING}M4.2 11.8l7.6-7.6`,
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  link: "M6 10l4-4M7 4.5l1.2-1.2a3.2 3.2 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.2 3.2 0 0 1-4.5-4.5L4.5 7",
  succeeded: "M4 8.5l2.7 2.7L12 5.5",
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  cancelled: `${RING}M5.5 8h5`,
  running: `${RING}M8 5v3l2 1.5`,
};

type Name = keyof typeof PATHS;

/** How long a button shows that it has copied. */
const COPIED_MS = 1200;

export function StateIcon({ state }: { state: State }): JSX.Element {
  return (
    <svg class={`icon ${state}`} viewBox="0 0 16 16" role="img" aria-label={state}>
      <path d={PATHS[state]} />
    </svg>
  );
}

/** The second half of a double click does nothing: by then the button may stand for something else. */
export function IconButton({ icon, label, onClick }: { icon: Name; label: string; onClick(): void }): JSX.Element {
  return (
    <button
      type="button"
      class="tool"
      aria-label={label}
      title={label}
      onClick={({ detail }) => detail > 1 || onClick()}
    >
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
        <path d={PATHS[icon]} />
      </svg>
    </button>
  );
}

/** A page that came over plain HTTP from another machine has no clipboard, and then no such button. */
export function CopyButton(props: { icon?: Name; label: string; text: string }): JSX.Element | null {
  const [isDone, setDone] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(props.text);
    setDone(true);
    setTimeout(() => setDone(false), COPIED_MS);
  }
  if (!navigator.clipboard) return null;
  return <IconButton icon={isDone ? "succeeded" : (props.icon ?? "copy")} label={props.label} onClick={copy} />;
}
