// Fits the token estimate to o200k_base and writes src/text/tokens/tables.rs, where the method is described.
// usage: node bench/tools/fit-tokens.mjs FOLDER…
// Each folder holds samples of one kind of text, a few KB each. Every fifth is held out, and the errors on those are
// printed. Keep tests/corpus out of the folders, so that it stays a fair test.
import { fail } from "node:assert";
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
const [DIGIT, LINE_END] = [2, 4];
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

/**
 * One cost to fit, and the texts that use it. Counts are scaled so that an error weighs by the root of its text's size.
 * @typedef {{ value: number, prior: number, uses: { row: { residual: number }, count: number }[] }} Weight
 * @type {(prior: number) => Weight}
 */
const weight = (prior) => ({ value: prior, prior, uses: [] });

// State 0 is the start of a text. The others are a kind of byte and the length of its run.
const states = [
  { kind: LINE_END, run: 0 },
  ...RUN_LIMITS.flatMap((limit, kind) => Array.from({ length: limit }, (_, index) => ({ kind, run: index + 1 }))),
];
const next = states.flatMap(({ kind, run }) =>
  RUN_LIMITS.map((limit, following) => {
    // Digits are split in threes, so their run goes round.
    const longer = run < limit ? run + 1 : kind === DIGIT ? limit - 2 : limit;
    return states.findIndex((state) => state.kind === following && state.run === (following === kind ? longer : 1));
  }),
);
const bytes = Array.from({ length: 256 }, (_, byte) => byte);
const [classes, kinds] = [bytes.map(classOf), bytes.map(kindOf)];
const pairs = Array.from({ length: CLASSES * CLASSES }, () => weight(PRIOR.weight));
const steps = next.map(() => weight(0));

/** @type {<Item>(items: Item[], index: number) => Item} */
const at = (items, index) => items[index] ?? fail(`no entry ${index}`);

/** How often `text` uses each weight. @param {string} text */
function features(text) {
  /** @type {Map<Weight, number>} */
  const counts = new Map();
  let [previous, state] = [classOf(0x0a), 0];
  for (const byte of Buffer.from(text)) {
    const step = state * KINDS + at(kinds, byte);
    for (const used of [at(pairs, previous * CLASSES + at(classes, byte)), at(steps, step)]) {
      counts.set(used, (counts.get(used) ?? 0) + 1);
    }
    [previous, state] = [at(classes, byte), at(next, step)];
  }
  return counts;
}

/** @param {string} text */
const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });
const samples = process.argv.slice(2).flatMap((folder) =>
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
for (const text of texts) {
  const scale = 1 / Math.sqrt(tokens(text)) / UNIT;
  const row = { residual: tokens(text) * UNIT * scale };
  for (const [used, count] of features(text)) {
    used.uses.push({ row, count: count * scale });
    row.residual -= count * scale * used.value;
  }
}

/** Moves one weight to its best value, with all others held. @type {(moved: Weight, isRounded: boolean) => void} */
function settle(moved, isRounded) {
  let [slope, curve] = [PRIOR.strength * (moved.prior - moved.value), PRIOR.strength];
  for (const { row, count } of moved.uses) {
    slope += count * row.residual;
    curve += count * count;
  }
  const best = Math.min(Math.max(moved.value + slope / curve, 0), MAX_WEIGHT);
  const change = (isRounded ? Math.round(best) : best) - moved.value;
  moved.value = isRounded ? Math.round(best) : best;
  for (const { row, count } of change ? moved.uses : []) row.residual -= change * count;
}

// Bounded least squares by coordinate descent. The last sweeps round, so that other weights make up for each rounding.
for (let left = SWEEPS; left > 0; left--) {
  for (const pair of pairs) settle(pair, left <= 4);
  for (const step of steps) settle(step, left <= 20);
}

for (const group of new Set(samples.map((sample) => sample.group))) {
  const errors = samples
    .filter((sample) => sample.isHeldOut && sample.group === group)
    .map(({ text }) => {
      const estimate = [...features(text)].reduce((sum, [used, count]) => sum + (count * used.value) / UNIT, 0);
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
    table(
      "STEPS",
      "By state and kind: a cost.",
      steps.map((step) => step.value),
    ),
    table(
      "PAIRS",
      "By the classes of two neighbouring bytes: a cost.",
      pairs.map((pair) => pair.value),
    ),
  ].join(""),
);
