import type { JSX, TargetedKeyboardEvent } from "preact";

interface Props<Key extends string> {
  label: string;
  /** The id of the panel. */
  id: string;
  names: Partial<Record<Key, string>>;
  selected: Key;
  onSelect(key: Key): void;
}

export function Tabs<Key extends string>({ label, id, names, selected, onSelect }: Props<Key>): JSX.Element {
  const keys = (Object.keys(names) as Key[]).filter((key) => names[key]);

  function move(event: TargetedKeyboardEvent<HTMLElement>): void {
    const at = keys.indexOf(selected);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % keys.length, Home: 0, End: -1 }[event.key];
    const key = to === undefined || event.altKey || event.metaKey ? undefined : keys.at(to);
    if (!key) return;
    event.preventDefault();
    onSelect(key);
    (event.currentTarget.children[keys.indexOf(key)] as HTMLElement).focus();
  }

  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {keys.map((key) => (
        <button
          key={key}
          type="button"
          role="tab"
          aria-selected={key === selected}
          aria-controls={id}
          tabIndex={key === selected ? 0 : -1}
          onClick={() => onSelect(key)}
        >
          {names[key]}
        </button>
      ))}
    </div>
  );
}
