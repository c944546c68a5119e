// Large inputs: one of each kind of output, and the shapes that tempt a parser into more than linear work.
import { sample } from "../../tests/support/index.mjs";

/**
 * Pieces until the text has about `bytes` bytes.
 * @param {number} bytes
 * @param {(index: number) => string} piece
 */
function fill(bytes, piece) {
  const pieces = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(pieces.at(-1) ?? "")) pieces.push(piece(pieces.length));
  return pieces.join("");
}

/** @type {(text: string) => (bytes: number) => string} */
const repeated = (text) => (bytes) => text.repeat(Math.floor(bytes / Buffer.byteLength(text)));

/** @type {(file: string) => (bytes: number) => string} */
const copies = (file) => (bytes) => repeated(sample(file))(bytes);

/**
 * A word that differs for each number, and holds no digit that a template could blank out.
 * @param {number} number
 */
const word = (number) =>
  (Math.imul(number, 2654435761) >>> 0).toString(26).replace(/\d/g, (d) => "qrstuvwxyz".charAt(+d));

/** @type {Record<string, (bytes: number) => string>} */
export const LARGE = {
  log: copies("log/python-worker.txt"),
  tests: copies("test/pytest-verbose-fail.txt"),
  build: copies("build/cargo-clippy.txt"),
  search: copies("search/grep-rn.txt"),
  table: copies("table/ls-l.txt"),
  terminal: copies("terminal/jest-pty.txt"),
  code: copies("keep/stock-py.txt"),
  JSON: (bytes) =>
    `[${repeated(`${JSON.stringify(JSON.parse(sample("json/psql-orders.json"))).slice(1, -1)},`)(bytes)}{}]`,
  NDJSON: copies("json/pino-requests.json"),
  "one endless line": (bytes) => fill(bytes, (n) => `${word(n)} `),
  "very short lines": repeated("a\n\n"),
  "repeated trigger words": repeated("password token secret= Bearer sk- api_key: "),
  "a secret on every line": (bytes) =>
    fill(bytes, (n) => `2026-01-05 10:00:00 INFO login password=${word(n)}X7${word(n + 1)}\n`),
  "unclosed key blocks": repeated(["-----BEGIN RSA", "PRIVATE KEY-----\nnot a key\n"].join(" ")),
  "deep nesting": (bytes) => `${'[{"a":'.repeat(bytes / 8)}0${"}]".repeat(bytes / 8)}`,
  "cursor jumps": repeated("\x1b[9999;9999Hx\x1b[500Ay\x1b[H\n"),
  "lines that all differ": (bytes) =>
    fill(bytes, (n) => `2026-01-05 10:00:00 INFO ${word(n)} ${word(n + 7)} ${word(n * 3)}\n`),
  "objects whose keys all differ": (bytes) => `[${fill(bytes, (n) => `{"${word(n)}":1, "${word(n)}_":2},`)}{}]`,
};
