// Fits the token estimate to o200k_base and writes src/text/tokens/tables.rs, where the method is described.
// usage: node bench/tools/fit-tokens.mjs FOLDER…
// Each folder holds samples of one kind of text, a few KB each. Every fifth is held out, and the errors on those are
// printed. Keep tests/corpus out of the folders, so that it stays a fair test.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const UNIT = 32;
const MAX_WEIGHT = 87;
const SWEEPS = 120;
/** Pulls the weights of pairs that the samples lack towards a typical cost, as rare pairs are seldom merged. */
const PRIOR = { weight: 12, strength: 0.0002 };

/** Bytes that share a class. Letters, whatever their case, have one each. */
const MARKS = [
  " ",
  "\n\r",
  "\t",
  "0123456789",
  '"',
  "'`",
  ",",
  ".",
  ":",
  ";",
  "/",
  "\\",
  "-",
  "_",
  "=",
  "([{<",
  ")]}>",
  "|",
  "*#",
  "+~^!?&%$@",
];
/** The first byte of each class of UTF-8 bytes: continuations, with box drawing and blocks apart, then the leads by script. */
const UTF8 = [0x80, 0x81, 0x94, 0x96, 0x97, 0xc0, 0xc4, 0xce, 0xd0, 0xd4, 0xe0, 0xe1, 0xe2, 0xe3, 0xe4, 0xea, 0xf0];
const CLASSES = 26 + MARKS.length + 1 + UTF8.length;
/** Lower case, upper case, digit, blank, line end, other ASCII, UTF-8 lead, UTF-8 continuation: the longest run told apart. */
const RUN_LIMITS = [14, 6, 6, 16, 3, 14, 1, 3];
const DIGIT = 2;
const KINDS = RUN_LIMITS.length;

/** @param {number} byte */
function classOf(byte) {
  const character = String.fromCharCode(byte);
  if (byte >= 0x80) return CLASSES - UTF8.length + UTF8.findLastIndex((first) => first <= byte);
  if (/[a-z]/i.test(character)) return (byte | 0x20) - 0x61;
  const mark = MARKS.findIndex((marks) => marks.includes(character));
  return 26 + (mark < 0 ? MARKS.length : mark);
}

/** @param {number} byte */
const kindOf = (byte) =>
  [/[a-z]/, /[A-Z]/, /\d/, /[ \t]/, /[\r\n]/, /[^\x80-\xff]/, /[\xc0-\xff]/, /./].findIndex((kind) =>
    kind.test(String.fromCharCode(byte)),
  );

// State 0 is the start of a text. The others are a kind of byte and the length of its run.
const states = [
  [4, 0],
  ...RUN_LIMITS.flatMap((limit, kind) => Array.from({ length: limit }, (_, run) => [kind, run + 1])),
];
const next = states.flatMap(([kind, run]) =>
  RUN_LIMITS.map((limit, following) => {
    // Digits are split in threes, so their run goes round.
    const longer = run < limit ? run + 1 : kind === DIGIT ? limit - 2 : limit;
    return states.findIndex((state) => state[0] === following && state[1] === (following === kind ? longer : 1));
  }),
);
const bytes = Array.from({ length: 256 }, (_, byte) => byte);
const [classes, kinds] = [bytes.map(classOf), bytes.map(kindOf)];
const PAIRS = CLASSES * CLASSES;

/** How often `text` uses each weight. @param {string} text */
function features(text) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  let [previous, state] = [classOf(0x0a), 0];
  for (const byte of Buffer.from(text)) {
    const step = state * KINDS + kinds[byte];
    for (const index of [previous * CLASSES + classes[byte], PAIRS + step])
      counts.set(index, (counts.get(index) ?? 0) + 1);
    [previous, state] = [classes[byte], next[step]];
  }
  return counts;
}

/** @param {string} text */
const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });
const samples = process.argv
  .slice(2)
  .flatMap((folder) =>
    readdirSync(folder).map((name, index) => ({
      group: basename(folder),
      text: readFileSync(join(folder, name), "utf8"),
      isHeldOut: index % 5 === 4,
    })),
  );

// Whole samples set the totals. Their parts, of a few lines each, tell the weights apart.
const texts = samples
  .filter((sample) => !sample.isHeldOut)
  .flatMap(({ text }) => [text, ...(text.match(/.{60,300}?\n|.{1,300}/gsu) ?? [])]);
const weights = Float64Array.from({ length: PAIRS + next.length }, (_, index) => (index < PAIRS ? PRIOR.weight : 0));
/** For each weight, its rows and counts, both scaled so that an error weighs by the root of its text's size. */
const columns = Array.from(weights, () => ({
  rows: /** @type {number[]} */ ([]),
  counts: /** @type {number[]} */ ([]),
}));
const residuals = Float64Array.from(texts, (text, row) => {
  const scale = 1 / Math.sqrt(tokens(text)) / UNIT;
  let residual = tokens(text) * UNIT * scale;
  for (const [index, count] of features(text)) {
    columns[index].rows.push(row);
    columns[index].counts.push(count * scale);
    residual -= count * scale * weights[index];
  }
  return residual;
});

// Bounded least squares by coordinate descent. The last sweeps round, so that other weights make up for each rounding.
for (let sweep = 0; sweep < SWEEPS; sweep++) {
  columns.forEach(({ rows, counts }, index) => {
    let slope = PRIOR.strength * ((index < PAIRS ? PRIOR.weight : 0) - weights[index]);
    let curve = PRIOR.strength;
    for (let at = 0; at < rows.length; at++) {
      slope += counts[at] * residuals[rows[at]];
      curve += counts[at] * counts[at];
    }
    const best = Math.min(Math.max(weights[index] + slope / curve, 0), MAX_WEIGHT);
    const isRounded = sweep >= SWEEPS - 4 || (sweep >= SWEEPS - 20 && index >= PAIRS);
    const change = (isRounded ? Math.round(best) : best) - weights[index];
    weights[index] += change;
    for (let at = 0; change && at < rows.length; at++) residuals[rows[at]] -= change * counts[at];
  });
}

for (const group of new Set(samples.map((sample) => sample.group))) {
  const errors = samples
    .filter((sample) => sample.isHeldOut && sample.group === group)
    .map(({ text }) => {
      const estimate = [...features(text)].reduce((sum, [index, count]) => sum + (count * weights[index]) / UNIT, 0);
      return Math.abs(estimate / tokens(text) - 1);
    });
  console.log(
    `${group}: ${((100 * errors.reduce((sum, error) => sum + error, 0)) / errors.length).toFixed(1)}% on ${errors.length} samples`,
  );
}

/** @type {(name: string, doc: string, values: ArrayLike<number>) => string} */
function table(name, doc, values) {
  const rows =
    Array.from(values, (value) => String.fromCharCode(0x23 + value))
      .join("")
      .match(/.{64}/g) ?? [];
  return `\n/// ${doc}\npub(super) const ${name}: [&str; ${rows.length}] = [\n${rows.map((row) => `    r"${row}",\n`).join("")}];\n`;
}
writeFileSync(
  new URL("../../src/text/tokens/tables.rs", import.meta.url),
  [
    "//! Written by bench/tools/fit-tokens.mjs. Each character is a number, counted from `#`.\n",
    table("CLASSES", "The class of each byte.", classes),
    table("KINDS", "The kind of each byte.", kinds),
    table("NEXT", "By state and kind: the next state.", next),
    table("STEPS", "By state and kind: a cost.", weights.subarray(PAIRS)),
    table("PAIRS", "By the classes of two neighbouring bytes: a cost.", weights.subarray(0, PAIRS)),
  ].join(""),
);
