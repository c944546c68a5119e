import { getNodeValue, type Node, type ParseError, parseTree, stripComments } from "jsonc-parser";
import { ConfigFile, type Path } from "./config-file.js";

/** jsonc-parser's own edits reformat the neighbouring members, so these are made here. */
export class JsonFile extends ConfigFile {
  #tree: Node | undefined;
  readonly #indent: string;

  /** Throws if the file is there and is not a JSON object. `comments` says whether its client allows those. */
  constructor(path: string, { comments = false } = {}) {
    super(path);
    if (!this.text.trim()) this.text = "{}\n";
    const errors: ParseError[] = [];
    this.#tree = parseTree(this.text.replace(/^\ufeff/, " "), errors, { disallowComments: !comments });
    if (errors[0]) throw this.refusal(`not valid JSON at position ${errors[0].offset}`);
    if (this.#tree?.type !== "object") throw this.refusal("expected a JSON object");
    this.#indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
  }

  get(path: Path): unknown {
    const node = this.#find(path);
    // Through JSON, since the parser's objects have no prototype and so equal no other.
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  protected putFirst(path: Path, value: unknown): void {
    const first = this.#find([...path, 0])?.offset ?? 0;
    this.#splice(first, first, `${JSON.stringify(value)},${this.#marginAt(first) ?? " "}`);
  }

  protected cut(path: Path): void {
    const found = this.#find(path);
    const node = found?.parent?.type === "property" ? found.parent : found;
    const parent = node?.parent;
    if (!node || !parent?.children) return;
    const index = parent.children.indexOf(node);
    const [before, after] = [parent.children[index - 1], parent.children[index + 1]];
    const start = before ? endOf(before) : after ? node.offset : parent.offset + 1;
    const end = before ? endOf(node) : after ? after.offset : endOf(parent) - 1;
    // Of what stands between it and its neighbour, the comments stay.
    const gap = this.text.slice(start, node.offset) + this.text.slice(endOf(node), end);
    const comma = stripComments(gap, " ").indexOf(",");
    const rest = comma < 0 ? gap : gap.slice(0, comma) + gap.slice(comma + 1);
    const isAtLineEnd = /^\r?\n/.test(this.text.slice(end, end + 2));
    this.#splice(start, end, !rest.trim() ? "" : isAtLineEnd ? rest.trimEnd() : rest.replace(/^(\s*\n)\s*\n/, "$1"));
  }

  protected put(path: Path, value: unknown): void {
    const [node, parent, key] = [this.#find(path), this.#find(path.slice(0, -1)), path.at(-1) ?? ""];
    const isItem = typeof key === "number";
    if (node) {
      this.#splice(
        node.offset,
        endOf(node),
        this.#printed(value, this.#marginAt((isItem ? node : (node.parent ?? node)).offset)),
      );
    } else if (!parent) {
      this.put(path.slice(0, -1), isItem ? [value] : { [key]: value });
    } else if (parent.type === (isItem ? "array" : "object")) {
      this.#append(parent, isItem ? "" : `${JSON.stringify(key)}: `, value);
    } else {
      throw this.misfit(path);
    }
  }

  #append(parent: Node, label: string, value: unknown): void {
    const last = parent.children?.at(-1);
    if (last) {
      const margin = this.#marginAt(last.offset);
      const comment = (margin && /^[ \t]*\/\/.*/.exec(this.text.slice(endOf(last)))?.[0]) ?? "";
      const member = `${margin ?? " "}${label}${this.#printed(value, margin)}`;
      this.#splice(endOf(last), endOf(last) + comment.length, `,${comment}${member}`);
      return;
    }
    const outer = this.#marginAt((parent.parent?.type === "property" ? parent.parent : parent).offset);
    const margin = (outer ?? this.newline) + this.#indent;
    const inside = this.text.slice(parent.offset + 1, endOf(parent) - 1);
    const member = `${margin}${label}${this.#printed(value, margin)}${inside.trim() ? inside : (outer ?? this.newline)}`;
    this.#splice(parent.offset + 1, endOf(parent) - 1, member);
  }

  /** The line break and indentation before `offset`, if it starts its line. */
  #marginAt(offset: number): string | undefined {
    const lineStart = this.text.lastIndexOf("\n", offset) + 1;
    const lead = this.text.slice(lineStart, offset);
    return lineStart > 0 && !lead.trim() ? this.newline + lead : undefined;
  }

  #printed(value: unknown, margin: string | undefined): string {
    return margin ? JSON.stringify(value, null, this.#indent).replaceAll("\n", margin) : JSON.stringify(value);
  }

  #splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    this.#tree = undefined;
  }

  /** Of two members with one name the last counts, as it does for the client. */
  #find(path: Path): Node | undefined {
    this.#tree ??= parseTree(this.text.replace(/^\ufeff/, " "));
    return path.reduce<Node | undefined>((node, key) => {
      if (typeof key === "number") return node?.type === "array" ? node.children?.[key] : undefined;
      const members = node?.type === "object" ? node.children : undefined;
      return members?.findLast((member) => member.children?.[0]?.value === key)?.children?.[1];
    }, this.#tree);
  }
}

const endOf = (node: Node): number => node.offset + node.length;
