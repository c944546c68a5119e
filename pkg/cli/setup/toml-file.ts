import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { ConfigFile, type Path } from "./config-file.js";

type Holder = AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;

/** A key with its value, and where it stands. */
interface Entry {
  path: Path;
  node: AST.TOMLKeyValue;
  holder: Holder;
  /** How many of the path's keys the holder gives. */
  depth: number;
}

/** It writes strings, and lists and tables of them. */
export class TomlFile extends ConfigFile {
  #value: unknown;
  #entries: Entry[] = [];
  #tables: AST.TOMLTable[] = [];

  /** Throws if the file is there and is not TOML. */
  constructor(path: string) {
    super(path);
    this.#splice(0, 0, "");
  }

  get(path: Path): unknown {
    return path.reduce<unknown>(
      (value, key) => (typeof value === "object" ? Object(value)[key] : undefined),
      this.#value,
    );
  }

  protected put(path: Path, value: unknown): void {
    const [node, parentPath, isItem] = [this.#find(path), path.slice(0, -1), typeof path.at(-1) === "number"];
    const parent = this.get(parentPath);
    if (parent !== undefined && (typeof parent !== "object" || Array.isArray(parent) !== isItem))
      throw this.misfit(path);
    if (isTable(value)) for (const [key, member] of Object.entries(value)) this.put([...path, key], member);
    else if (node) this.#splice(...node.range, printed(value));
    else if (!isItem) this.#addKey(path, printed(value));
    else if (parent === undefined) this.put(parentPath, [value]);
    else this.#addItem(path, printed(value));
  }

  protected putFirst(path: Path, value: unknown): void {
    const first = this.#find([...path, 0])?.range[0] ?? 0;
    this.#splice(first, first, `${printed(value)}, `);
  }

  protected cut(path: Path): void {
    const list = this.#find(path.slice(0, -1));
    if (list?.type === "TOMLArray") this.#cutAmong(list, list.elements, Number(path.at(-1)));
    else while (this.get(path) !== undefined && this.#cutLast(path));
  }

  /** Takes out the last key or table at or below `path`, and says whether there was one. */
  #cutLast(path: Path): boolean {
    const entry = this.#entries.findLast((each) => startsWith(each.path, path));
    const node = entry?.node ?? this.#tables.findLast((table) => startsWith(table.resolvedKey, path));
    if (entry?.holder.type === "TOMLInlineTable") {
      this.#cutAmong(entry.holder, entry.holder.body, entry.holder.body.indexOf(entry.node));
    } else if (node) {
      const [start, end] = node.range;
      const lead = (entry ? /\r?\n[ \t]*$/ : /(\r?\n){1,2}$/).exec(this.text.slice(0, start))?.[0] ?? "";
      this.#splice(start - lead.length, end, "");
    }
    return node !== undefined;
  }

  /** An item goes with one comma, and the comments around it stay. */
  #cutAmong(parent: AST.TOMLNode, items: AST.TOMLNode[], index: number): void {
    const [before, [start = 0, end = 0] = []] = [items[index - 1]?.range[1], items[index]?.range];
    const after = /^\s*,[ \t]*/.exec(this.text.slice(end))?.[0] ?? "";
    if (before !== undefined && /^\s*,\s*$/.test(this.text.slice(before, start))) this.#splice(before, end, "");
    else this.#splice(start, Math.min(end + after.length, parent.range[1] - 1), "");
  }

  #addItem(path: Path, item: string): void {
    const list = this.#find(path.slice(0, -1));
    if (list?.type !== "TOMLArray") throw this.misfit(path);
    const end = list.elements.at(-1)?.range[1];
    this.#splice(end ?? list.range[0] + 1, end ?? list.range[0] + 1, end ? `, ${item}` : item);
  }

  /** Beside its siblings, however they are written; in a table of its own if there are none. */
  #addKey(path: Path, value: string): void {
    const parent = path.slice(0, -1);
    const line = (depth: number): string => `${dotted(path.slice(depth))} = ${value}`;
    const inline = this.#entries.findLast(
      (each) => each.node.value.type === "TOMLInlineTable" && startsWith(parent, each.path),
    );
    if (inline?.node.value.type === "TOMLInlineTable") {
      const { body, range } = inline.node.value;
      const end = body.at(-1)?.range[1];
      this.#splice(end ?? range[0] + 1, end ?? range[0] + 1, (end ? ", " : "") + line(inline.path.length));
      return;
    }
    const sibling = this.#entries.findLast((each) => each.depth <= parent.length && startsWith(each.path, parent));
    const before = sibling?.node ?? this.#tables.find(({ resolvedKey }) => isSame(resolvedKey, parent));
    if (before) {
      const end = before.range[1] + (/^.*/.exec(this.text.slice(before.range[1]))?.[0].length ?? 0);
      this.#splice(end, end, this.newline + line(sibling?.depth ?? parent.length));
      return;
    }
    const [end, table] = [this.text.trimEnd().length, `[${dotted(parent)}]${this.newline}${line(parent.length)}`];
    this.#splice(end, end, end ? this.newline.repeat(2) + table : table + this.newline);
  }

  #find(path: Path): AST.TOMLContentNode | undefined {
    const index = path.at(-1);
    if (typeof index !== "number") return this.#entries.find((each) => isSame(each.path, path))?.node.value;
    const list = this.#find(path.slice(0, -1));
    return list?.type === "TOMLArray" ? list.elements[index] : undefined;
  }

  #splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    try {
      const program = parseTOML(this.text.replace(/^\ufeff/, " "), { tomlVersion: "1.1" });
      [this.#value, this.#entries, this.#tables] = [JSON.parse(JSON.stringify(getStaticTOMLValue(program))), [], []];
      this.#index(program.body[0], []);
    } catch (error) {
      // The parser's own message may quote the file.
      throw error instanceof ParseError ? this.refusal(`not valid TOML in line ${error.lineNumber}`) : error;
    }
  }

  #index(holder: Holder, above: Path): void {
    for (const node of holder.body) {
      if (node.type === "TOMLTable") {
        this.#tables.push(node);
        this.#index(node, node.resolvedKey);
        continue;
      }
      const path = [...above, ...getStaticTOMLValue(node.key)];
      this.#entries.push({ path, node, holder, depth: above.length });
      if (node.value.type === "TOMLInlineTable") this.#index(node.value, path);
    }
  }
}

const startsWith = (path: Path, start: Path): boolean => start.every((key, at) => path[at] === key);
const isSame = (one: Path, other: Path): boolean => one.length === other.length && startsWith(one, other);
const isTable = (value: unknown): value is object => typeof value === "object" && !Array.isArray(value);

const dotted = (path: Path): string => path.map((key) => (/^[\w-]+$/.test(String(key)) ? key : printed(key))).join(".");

const printed = (value: unknown): string =>
  Array.isArray(value) ? `[${value.map(printed).join(", ")}]` : JSON.stringify(value);
