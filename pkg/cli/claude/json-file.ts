import fs from "node:fs";
import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node, parseTree } from "jsonc-parser";
import { codeOf, fail, messageOf } from "../../errors.js";

export type Path = (string | number)[];

/**
 * Someone else's JSON file. An edit touches only its own bytes, in the file's own style, and removing what was added
 * gives the earlier text back. (jsonc-parser's own edits reformat the neighbouring members.)
 */
export class JsonFile {
  readonly path: string;
  readonly existed: boolean;
  /** One line for each edit. They show only what was added or removed, since the rest may hold credentials. */
  readonly changes: string[] = [];
  #text: string;
  #tree: Node | undefined;
  readonly #newline: string;
  readonly #indent: string;

  /** Throws if the file is there and is not a JSON object. */
  constructor(path: string) {
    this.path = path;
    this.existed = fs.existsSync(path);
    const refuse = (problem: string): Error => fail("invalid_settings", `${path}: ${problem}; it was left as it is`);
    try {
      const text = this.existed
        ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(path))
        : "";
      this.#text = text.trim() ? text : "{}\n";
      JSON.parse(this.#text.trim());
    } catch (error) {
      // The parser's own message quotes the file.
      const position = /position \d+/.exec(messageOf(error));
      throw refuse(
        error instanceof SyntaxError ? `not valid JSON${position ? ` at ${position}` : ""}` : messageOf(error),
      );
    }
    if (this.#find([])?.type !== "object") throw refuse("expected a JSON object");
    this.#newline = this.#text.includes("\r\n") ? "\r\n" : "\n";
    this.#indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
  }

  get(path: Path): unknown {
    const node = this.#find(path);
    // Through JSON, since the parser's objects have no prototype and so equal no other.
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** The items at `path`, or none if there is no array. */
  items(path: Path): unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  /** Sets a member or an item, making its parents. An index past the end appends. */
  set(path: Path, value: unknown): void {
    if (isDeepStrictEqual(this.get(path), value)) return;
    this.changes.push(`${this.#find(path) ? "~" : "+"} ${nameOf(path)} = ${JSON.stringify(value)}`);
    this.#put(path, value);
  }

  /** Puts `value` first in a list, which is made if there is none. */
  prepend(path: Path, value: unknown): void {
    const first = this.#find([...path, 0]);
    this.changes.push(`+ ${nameOf([...path, 0])} = ${JSON.stringify(value)}`);
    if (!first) this.#put([...path, 0], value);
    else this.#splice(first.offset, first.offset, `${JSON.stringify(value)},${this.#marginAt(first.offset) ?? " "}`);
  }

  /** Lists what `edit` does as `what`, for values that are the user's own and so must not be shown. */
  asOneChange(path: Path, what: string, edit: () => void): void {
    const known = this.changes.length;
    edit();
    this.changes.splice(known, Infinity, `~ ${nameOf(path)}: ${what}`);
  }

  remove(path: Path): void {
    const found = this.#find(path);
    const node = found?.parent?.type === "property" ? found.parent : found;
    const parent = node?.parent;
    if (!node || !parent?.children) return;
    this.changes.push(`- ${nameOf(path)}`);
    const index = parent.children.indexOf(node);
    const [before, after] = [parent.children[index - 1], parent.children[index + 1]];
    if (before) this.#splice(endOf(before), endOf(node), "");
    else if (after) this.#splice(node.offset, after.offset, "");
    else this.#splice(parent.offset + 1, endOf(parent) - 1, "");
  }

  save(): void {
    if (this.changes.length > 0) writeAtomically(this.path, this.#text, 0o600);
  }

  #put(path: Path, value: unknown): void {
    const [node, parent, key] = [this.#find(path), this.#find(path.slice(0, -1)), path.at(-1) ?? ""];
    const isItem = typeof key === "number";
    if (node) {
      this.#splice(
        node.offset,
        endOf(node),
        this.#printed(value, this.#marginAt((isItem ? node : (node.parent ?? node)).offset)),
      );
    } else if (!parent) {
      this.#put(path.slice(0, -1), isItem ? [value] : { [key]: value });
    } else if (parent.type === (isItem ? "array" : "object")) {
      this.#append(parent, isItem ? "" : `${JSON.stringify(key)}: `, value);
    } else {
      const problem = `${nameOf(path.slice(0, -1))}: expected ${isItem ? "a list" : "an object"}`;
      throw fail("invalid_settings", `${this.path}: ${problem}; it was left as it is`);
    }
  }

  #append(parent: Node, label: string, value: unknown): void {
    const last = parent.children?.at(-1);
    if (last) {
      const margin = this.#marginAt(last.offset);
      this.#splice(endOf(last), endOf(last), `,${margin ?? " "}${label}${this.#printed(value, margin)}`);
      return;
    }
    const outer = this.#marginAt((parent.parent?.type === "property" ? parent.parent : parent).offset);
    const margin = (outer ?? this.#newline) + this.#indent;
    const member = `${margin}${label}${this.#printed(value, margin)}${outer ?? this.#newline}`;
    this.#splice(parent.offset + 1, endOf(parent) - 1, member);
  }

  /** The line break and indentation before `offset`, if it starts its line. */
  #marginAt(offset: number): string | undefined {
    const lineStart = this.#text.lastIndexOf("\n", offset) + 1;
    const lead = this.#text.slice(lineStart, offset);
    return lineStart > 0 && !lead.trim() ? this.#newline + lead : undefined;
  }

  #printed(value: unknown, margin: string | undefined): string {
    return margin ? JSON.stringify(value, null, this.#indent).replaceAll("\n", margin) : JSON.stringify(value);
  }

  #splice(start: number, end: number, text: string): void {
    this.#text = this.#text.slice(0, start) + text + this.#text.slice(end);
    this.#tree = undefined;
  }

  /** Of two members with one name the last counts, as it does for the client. */
  #find(path: Path): Node | undefined {
    this.#tree ??= parseTree(this.#text.replace(/^\ufeff/, " "));
    return path.reduce<Node | undefined>((node, key) => {
      if (typeof key === "number") return node?.type === "array" ? node.children?.[key] : undefined;
      const members = node?.type === "object" ? node.children : undefined;
      return members?.findLast((member) => member.children?.[0]?.value === key)?.children?.[1];
    }, this.#tree);
  }
}

const endOf = (node: Node): number => node.offset + node.length;

const nameOf = (path: Path): string =>
  path.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("");

/** Replaces a file whole or not at all. A symbolic link stays one, and the file keeps its mode; a new one gets `mode`. */
export function writeAtomically(path: string, content: string | Buffer, mode: number): void {
  const target = behindLinks(path);
  const draft = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(target), { recursive: true });
  try {
    fs.writeFileSync(draft, content, { mode: 0o600, flag: "wx", flush: true });
    fs.chmodSync(draft, fs.statSync(target, { throwIfNoEntry: false })?.mode ?? mode);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function behindLinks(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? behindLinks(resolve(dirname(path), fs.readlinkSync(path))) : path;
  }
}
