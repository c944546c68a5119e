import type { JSX } from "preact";

interface Props {
  label: string;
  /** Values and their names. */
  options: [string | undefined, string][];
  value: string | undefined;
  onChange(value: string | undefined): void;
}

export function Select({ label, options, value, onChange }: Props): JSX.Element {
  const chosen = options.findIndex(([own]) => own === value);
  return (
    <select
      aria-label={label}
      title={label}
      value={String(chosen)}
      onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex]?.[0])}
    >
      {options.map(([, name], at) => (
        <option value={String(at)}>{name}</option>
      ))}
    </select>
  );
}
