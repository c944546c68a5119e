import type { Core, Runtime } from "../../pkg/core/runtime.js";
import type { CallDetail, Stats, Turn } from "../../pkg/records/journal.js";
import type { Catalogue, OutlinePage } from "../../pkg/records/viewer.js";
import type { Alias } from "../../pkg/types.js";
import type { Bindings } from "../generated/glue.js";
import type { Located, TreeQuery } from "../protocol.js";
import { viewerApi } from "./core.js";

/** The records of the server's journal or of one import, folded by the core. */
export class Source {
  /** The same records as text, for storing and exporting. A browser may keep a blob on disk. */
  readonly pieces: Blob[] = [];
  readonly original: (alias: Alias) => Promise<string | undefined>;
  readonly #core: Core;
  #tree: Bindings.Tree;
  /** The query that the tree was last arranged by, unless records have come since. */
  #arranged: string | undefined;

  constructor(runtime: Runtime, original: Source["original"]) {
    this.#core = runtime.call((core) => core);
    this.#tree = new (viewerApi(this.#core).Tree)();
    this.original = original;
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
    this.#arranged = undefined;
  }

  page(query: TreeQuery, offset: number, limit: number): OutlinePage {
    return JSON.parse(this.#arrange(query).page(offset, limit));
  }

  locate(query: TreeQuery, key: string): Located | undefined {
    const index = this.#arrange(query).locate(key);
    if (index === undefined) return undefined;
    const [line] = this.page(query, index, 1).lines;
    return line && { index, line };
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
    return JSON.parse(this.#tree.stats(JSON.stringify({ session, utcOffsetMinutes: -new Date().getTimezoneOffset() })));
  }

  #arrange(query: TreeQuery): Bindings.Tree {
    const { collapsed, ...conditions } = query;
    const key = JSON.stringify(query);
    if (key !== this.#arranged) this.#tree.arrange(JSON.stringify(conditions), collapsed);
    this.#arranged = key;
    return this.#tree;
  }
}
