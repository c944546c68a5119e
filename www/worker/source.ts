import { toJson } from "../../pkg/core/json.js";
import type { Core, Runtime } from "../../pkg/core/runtime.js";
import type { CallDetail, Stats, Turn } from "../../pkg/records/journal.js";
import type { Catalogue, ContextView, OutlinePage, Secret } from "../../pkg/records/viewer.js";
import type { Alias } from "../../pkg/types.js";
import type { Bindings } from "../generated/glue.js";
import type { Located, TreeQuery } from "../protocol.js";
import { viewerApi } from "./core.js";
import { Originals } from "./originals.js";

/** The records of the server's journal or of one import, folded by the core. */
export class Source {
  /** The same records as text, for storing and exporting. A browser may keep a blob on disk. */
  readonly pieces: Blob[] = [];
  /** `undefined` means that it is gone. If its store cannot be reached, this throws. */
  readonly original: (alias: Alias) => Promise<string | undefined>;
  readonly #core: Core;
  #tree: Bindings.Tree;
  /** The query that the tree was last arranged by, unless records have come since. */
  #arranged: string | undefined;
  /** How many originals that query could not be sought in. */
  #unsearched = 0;
  #originals: Originals;

  constructor(runtime: Runtime, original: Source["original"]) {
    this.#core = runtime.call((core) => core);
    this.#tree = new (viewerApi(this.#core).Tree)();
    this.original = original;
    this.#originals = new Originals(original);
  }

  add(lines: string, piece = new Blob([lines])): void {
    if (!lines) return;
    this.#tree.add(this.#core.input(lines));
    this.pieces.push(piece);
    this.#arranged = undefined;
  }

  clear(): void {
    this.#tree.free();
    this.#tree = new (viewerApi(this.#core).Tree)();
    this.pieces.length = 0;
    this.#originals = new Originals(this.original);
    this.#arranged = undefined;
  }

  page(query: TreeQuery, offset: number, limit: number): Promise<OutlinePage & { unsearched: number }> {
    return this.#arrange(query, (tree) => ({ ...JSON.parse(tree.page(offset, limit)), unsearched: this.#unsearched }));
  }

  locate(query: TreeQuery, key: string): Promise<Located | undefined> {
    return this.#arrange(query, (tree) => {
      const index = tree.locate(key);
      const [line] = index === undefined ? [] : JSON.parse(tree.page(index, 1)).lines;
      return line && { index, line };
    });
  }

  catalogue(): Catalogue {
    return JSON.parse(this.#tree.catalogue());
  }

  turns(session: string): Turn[] {
    return JSON.parse(this.#tree.turns(session));
  }

  call(id: string): CallDetail | null {
    return JSON.parse(this.#tree.call(id));
  }

  stats(session: string | undefined): Stats {
    return JSON.parse(this.#tree.stats(JSON.stringify({ session })));
  }

  secrets(session: string | undefined): Secret[] {
    return JSON.parse(this.#tree.secrets(session));
  }

  contexts(session: string): ContextView[] {
    return JSON.parse(this.#tree.contexts(session));
  }

  /** The originals that the records name, the latest first. */
  aliases(session?: string): Alias[] {
    return [...new Set<Alias>(JSON.parse(this.#tree.aliases(session)))];
  }

  /** Reads the tree before another query can arrange it. */
  async #arrange<T>(query: TreeQuery, read: (tree: Bindings.Tree) => T): Promise<T> {
    const { collapsed, ...conditions } = query;
    const key = JSON.stringify(query);
    if (key !== this.#arranged) {
      const sought = query.search
        ? await this.#originals.holding(this.aliases(query.session), query.search)
        : undefined;
      if (key !== this.#arranged) this.#tree.arrange(toJson({ ...conditions, aliases: sought?.found }), collapsed);
      [this.#arranged, this.#unsearched] = [key, sought?.unread ?? 0];
    }
    return read(this.#tree);
  }
}
