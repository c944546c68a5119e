import type { JSX } from "preact";
import { whole } from "../ui/format.js";

/** A browser lays out all of a text box, which for megabytes takes seconds. A longer text is held outside it. */
const EDITABLE_LENGTH = 100_000;

/** A text box turns carriage returns into line breaks. It shows this for each, and the text itself is held outside. */
const shown = (text: string): string => text.replaceAll("\r", "\u240d");

/** `text` with the change that has made the box's `value` of it. What was typed ends at the caret. */
function edited(text: string, { value, selectionEnd }: HTMLTextAreaElement): string {
  const before = shown(text);
  let [start, kept] = [0, 0];
  const most = Math.min(before.length, value.length - selectionEnd);
  while (kept < most && before.at(-1 - kept) === value.at(-1 - kept)) kept++;
  while (start < Math.min(before.length, value.length) - kept && before[start] === value[start]) start++;
  return text.slice(0, start) + value.slice(start, value.length - kept) + text.slice(text.length - kept);
}

/** Takes a text as it is pasted, character for character. */
export function Editor({ text, onChange }: { text: string; onChange(text: string): void }): JSX.Element {
  function divert(event: Event, inserted: string | null | undefined): void {
    const box = event.currentTarget as HTMLTextAreaElement;
    const { selectionStart: start, selectionEnd: end } = box;
    const isLong = text.length + (inserted?.length ?? 0) > EDITABLE_LENGTH;
    if (!inserted || !(isLong || /[\r\u240d]/.test(inserted))) return;
    event.preventDefault();
    if (!isLong) box.setRangeText(shown(inserted), start, end, "end");
    onChange(text.slice(0, start) + inserted + text.slice(end));
  }

  if (text.length > EDITABLE_LENGTH) {
    return <p class="empty">{whole(text.length)} characters: too many to edit here. Clear them to start again.</p>;
  }
  return (
    <textarea
      aria-label="Tool output"
      placeholder="Paste a test run, a build, a log, JSON or any other output. It never leaves this page."
      spellcheck={false}
      autocomplete="off"
      wrap="off"
      value={shown(text)}
      onPaste={(event) => divert(event, event.clipboardData?.getData("text/plain"))}
      onBeforeInput={(event) => divert(event, event.data)}
      onInput={({ currentTarget }) => onChange(edited(text, currentTarget))}
    />
  );
}
