/** What a mask in a text stands for, by what the call's record says of its credentials. */
import type { Sighting } from "../../pkg/records/redact.js";
import type { MarkedText } from "../protocol.js";
import { lineAt, markAt } from "./layout.js";

/** As many as an event lists. */
const SHOWN_CHIPS = 64;

export interface Chip {
  secret: Sighting;
  /** From 0. */
  line: number;
}

/** `undefined` for a mask that the text only quotes. A leak counts before any other fate of the same value. */
export function secretBehind(mask: string, secrets: Sighting[]): Sighting | undefined {
  const [, rule, tag] = /^\[REDACTED:([^#\]]+)(?:#(\w+))?/.exec(mask) ?? [];
  const fits = secrets.filter((secret) => (secret.tag ? secret.tag === tag : !rule || secret.rule === rule));
  return (
    fits.find(({ exposure }) => exposure === "leaked") ?? fits.find(({ exposure }) => exposure === "masked") ?? fits[0]
  );
}

/** The first credentials in a text, and how many it has. A key has a mask on each of its lines, and counts once. */
export function chipsOf(text: MarkedText, secrets: Sighting[]): { chips: Chip[]; count: number } {
  const chips: Chip[] = [];
  let [count, keyLine] = [0, -2];
  for (let index = 0; index < text.marks.length / 4; index++) {
    const { start, end, first } = markAt(text, index);
    const mask = first === 0 ? text.text.slice(start, end) : "";
    const isKey = mask.startsWith("[REDACTED:private-key");
    const secret = mask ? secretBehind(mask, secrets) : undefined;
    const line = secret || isKey ? lineAt(text, start) : -1;
    if (secret && !(isKey && line - keyLine <= 1) && count++ < SHOWN_CHIPS) chips.push({ secret, line });
    if (isKey) keyLine = line;
  }
  return { chips, count };
}
